class: GalaxyWorkflow
label: 'crescout: variants by cell type'
doc: Finds what tells the peaks of several cell types apart, and scores each variant with the model
  of each cell type.
license: MIT
creator:
  - {class: Organization, name: The crescout developers}
inputs:
  Peaks:
    type: collection
    collection_type: list
    doc: A dataset for each cell type or condition.
    position: {left: 0, top: 0}
  Genome:
    type: data
    doc: FASTA or 2bit.
    position: {left: 0, top: 150}
  Variants:
    type: data
    doc: VCF, or a table of chromosome, position, REF and ALT.
    position: {left: 0, top: 620}
outputs:
  Summary of the cell types: {outputSource: Compare/summary}
  Report on the cell types: {outputSource: Compare/report}
  Motifs by cell type: {outputSource: Compare/motifs}
  Effects in each cell type: {outputSource: Score/effects}
steps:
  Compare:
    tool_id: crescout_compare_sets
    tool_version: 0.2.0+galaxy0
    doc: Gives a model of each set.
    position: {left: 300, top: -160}
    out:
      models: {hide: true}
      accuracy: {hide: true}
      confusion: {hide: true}
      scores: {hide: true}
      motifs: {rename: Motifs by cell type}
      summary: {rename: Summary of the cell types}
      report: {rename: Report on the cell types}
      figures: {hide: true}
    state:
      sets: {$link: Peaks}
      genome:
        source: history
        file: {$link: Genome}
      annotation: null
      naming: {taxon: null, database: null}
      advanced: {exclude: null, groups: null, window: null, stranded: false, seed: 1, figure_format: png}
  Score:
    tool_id: crescout_score_variants
    tool_version: 0.2.0+galaxy0
    doc: Runs once per model.
    position: {left: 640, top: 420}
    out:
      effects: {rename: Effects in each cell type}
      summary: {hide: true}
      report: {hide: true}
      figures: {hide: true}
    state:
      model: {$link: Compare/models}
      changes:
        kind: variants
        variants: {$link: Variants}
        genome:
          source: history
          file: {$link: Genome}
        skip_mismatches: false
      tracks: []
      naming: {taxon: null, database: null}
      advanced: {seed: 1, figure_format: png}
