class: GalaxyWorkflow
label: 'crescout: scan genomes with models'
doc: Scans each genome of a collection with each calibrated model of another. Every pair is a job
  of its own, so a cluster runs them side by side.
license: MIT
creator:
  - {class: Organization, name: The crescout developers}
inputs:
  Models:
    type: collection
    collection_type: list
    doc: Calibrated models.
    position: {left: 0, top: 0}
  Genomes:
    type: collection
    collection_type: list
    doc: FASTA or 2bit.
    position: {left: 0, top: 150}
outputs:
  Predictions of each model and genome: {outputSource: Scan/predictions}
  Summary of each scan: {outputSource: Scan/summary}
steps:
  Pairs:
    tool_id: __CROSS_PRODUCT_FLAT__
    tool_version: 1.0.0
    doc: Pairs each model with each genome.
    position: {left: 270, top: 30}
    out:
      output_a: {hide: true}
      output_b: {hide: true}
    state:
      input_a: {$link: Models}
      input_b: {$link: Genomes}
      join_identifier: _
  Scan:
    tool_id: crescout_scan_genome
    tool_version: 0.2.0+galaxy0
    doc: Runs once per pair.
    position: {left: 570, top: 0}
    out:
      predictions: {rename: Predictions of each model and genome}
      sequences: {hide: true}
      scores: {hide: true}
      summary: {rename: Summary of each scan}
      report: {hide: true}
      figures: {hide: true}
    state:
      model: {$link: Pairs/output_a}
      genome:
        source: history
        file: {$link: Pairs/output_b}
      tracks: []
      calls: {rule: model}
      annotation: null
      output_format: bed
      fasta: false
      bigwig: false
      space: {chromosomes: null, regions: null}
      advanced: {exclude: null, step: null, soft_masked: false, max_masked: null, figure_format: png}
