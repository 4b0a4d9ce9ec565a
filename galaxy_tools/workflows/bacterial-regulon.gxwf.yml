class: GalaxyWorkflow
label: 'crescout: a bacterial regulon and its functions'
doc: Ranks transcription units from some known targets of a regulator, and tests which terms the new
  genes share.
license: MIT
creator:
  - {class: Organization, name: The crescout developers}
inputs:
  Genome:
    type: data
    doc: FASTA or 2bit.
    position: {left: 0, top: 0}
  Genes:
    type: data
    doc: GFF3 or GTF, or units as BED.
    position: {left: 0, top: 150}
  Known targets:
    type: data
    doc: Names of genes or units.
    position: {left: 0, top: 300}
  Terms:
    type: data
    doc: GAF, or rows of a gene and a term.
    position: {left: 0, top: 450}
outputs:
  Ranked units: {outputSource: Rank/ranked}
  Summary of the regulon: {outputSource: Rank/summary}
  Report on the regulon: {outputSource: Rank/report}
  Enriched terms: {outputSource: Enrich/terms}
steps:
  Rank:
    tool_id: crescout_predict_regulon
    tool_version: 0.2.0+galaxy0
    doc: Scores every unit.
    position: {left: 320, top: 0}
    out:
      ranked: {rename: Ranked units}
      genes: {hide: true}
      sites: {hide: true}
      accuracy: {hide: true}
      summary: {rename: Summary of the regulon}
      report: {rename: Report on the regulon}
      figures: {hide: true}
    state:
      genome:
        source: history
        file: {$link: Genome}
      linear: false
      units: {$link: Genes}
      operons: null
      targets: {$link: Known targets}
      regulators: null
      advanced: {method: weighted, non_targets: null, expected_targets: null, motifs: null, annotation: null,
        operon_gap: 50, seed: 1, figure_format: png}
  Enrich:
    tool_id: crescout_enrich_terms
    tool_version: 0.2.0+galaxy0
    doc: Tests the terms of the new genes, counting each operon once.
    position: {left: 640, top: 420}
    out:
      terms: {rename: Enriched terms}
      summary: {hide: true}
      report: {hide: true}
      figures: {hide: true}
    state:
      tested:
        kind: genes
        genes: {$link: Rank/genes}
        background_genes: null
        test: hypergeometric
      associations: {$link: Terms}
      ontology: null
      advanced: {figure_format: png}
