class: GalaxyWorkflow
label: "crescout: compare methods"
doc: >-
  Cross-validates the default method, SVM-MOCCA and the PREdictor on the same folds, and shows the
  motifs that set the elements apart.
license: MIT
creator:
  - {class: Organization, name: The crescout developers}
inputs:
  Known elements:
    type: data
    doc: Regions of the genome, or their sequences.
    position: {left: 0, top: 0}
  Genome:
    type: data
    doc: FASTA or 2bit.
    position: {left: 0, top: 150}
outputs:
  accuracy: {outputSource: Compare/accuracy}
  curves: {outputSource: Compare/figures}
  enrichment: {outputSource: Motifs/table}
steps:
  Compare:
    tool_id: crescout_evaluate_crossval
    tool_version: 0.1.0+galaxy0
    doc: Each fold discovers its own motifs.
    position: {left: 320, top: -160}
    state:
      positives: {$link: Known elements}
      genome: {source: history, file: {$link: Genome}}
      method: [kmer-motif, svm-mocca, predictor]
      splits: {scheme: kfold, folds: 5}
      advanced: {window: 500}
  Motifs:
    tool_id: crescout_discover_motifs
    tool_version: 0.1.0+galaxy0
    doc: For reading only; the comparison does not use them.
    position: {left: 640, top: 200}
    state:
      positives: {$link: Known elements}
      genome: {source: history, file: {$link: Genome}}
