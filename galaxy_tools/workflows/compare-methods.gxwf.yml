class: GalaxyWorkflow
label: 'crescout: compare methods'
doc: Cross-validates the default method, SVM-MOCCA and the PREdictor on the same folds, and shows
  the motifs that set the elements apart.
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
  Summary of the comparison: {outputSource: Compare/summary}
  Accuracy of each method: {outputSource: Compare/accuracy}
  Figures of the comparison: {outputSource: Compare/figures}
  Enrichment of each motif: {outputSource: Motifs/table}
steps:
  Compare:
    tool_id: crescout_evaluate_crossval
    tool_version: 0.2.0+galaxy0
    doc: Each fold discovers its own motifs.
    position: {left: 320, top: -480}
    out:
      accuracy: {rename: Accuracy of each method}
      scores: {hide: true}
      summary: {rename: Summary of the comparison}
      report: {hide: true}
      figures: {rename: Figures of the comparison}
    state:
      positives: {$link: Known elements}
      values_column: null
      genome:
        source: history
        file: {$link: Genome}
      annotation: null
      method: [kmer-motif-net, svm-mocca, predictor]
      tracks: []
      motifs:
        files: null
        names: null
        built_in: null
        typed: null
        cutoff: {rule: default}
      custom:
        features: nOcc
        learner: [svm]
        whole: false
      tuning: {kernel: quadratic, cost: 1.0, nu: null, gamma: null, coef0: 0.0, trees: 500, max_depth: null,
        max_parents: 3, weight_mode: predictor, pseudocount: 1.0, pair_distance: 219, pairing: null,
        context: null, min_gc: 0.44, select: null, order: 5, paths_only: false}
      splits: {scheme: kfold, folds: 5, repeats: null}
      ratio: null
      learning_curve: null
      screen: {files: null, names: null, built_in: null, typed: null, controls: 19}
      ready: {table: null, columns: null}
      background: {negatives: null, kinds: null, assume_same_species: false, outside_repeats: false,
        groups: null}
      advanced: {exclude: null, window: 500, step: null, train_step: null, stranded: false, strand_from: null,
        uncovered: zero, markov_order: 4, seed: 1, figure_format: png}
  Motifs:
    tool_id: crescout_discover_motifs
    tool_version: 0.2.0+galaxy0
    doc: For reading only; the comparison does not use them.
    position: {left: 640, top: 200}
    out:
      motifs: {hide: true}
      table: {rename: Enrichment of each motif}
      summary: {hide: true}
      report: {hide: true}
      figures: {hide: true}
    state:
      positives: {$link: Known elements}
      genome:
        source: history
        file: {$link: Genome}
      annotation: null
      background: {negatives: null, kinds: null, assume_same_species: false, outside_repeats: false,
        groups: null}
      naming: {taxon: null, database: null}
      advanced: {max_motifs: 16, spaced: false, exclude: null, markov_order: 4, seed: 1, figure_format: png}
