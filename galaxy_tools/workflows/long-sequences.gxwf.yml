class: GalaxyWorkflow
label: 'crescout: long sequences by their transitions'
doc: Finds what sets two groups of long sequences apart, trains a model of them, and scores new ones.
license: MIT
creator:
  - {class: Organization, name: The crescout developers}
inputs:
  One group:
    type: data
    doc: Such as lncRNAs that bind PRC2.
    position: {left: 0, top: 0}
  Other group:
    type: data
    doc: Such as those that do not.
    position: {left: 0, top: 150}
  Genome:
    type: data
    doc: FASTA or 2bit.
    position: {left: 0, top: 300}
  Candidates:
    type: data
    doc: Sequences or regions to score.
    position: {left: 0, top: 900}
outputs:
  Summary of the comparison: {outputSource: Compare/summary}
  Transitions: {outputSource: Compare/transitions}
  Most and least favoured fragments: {outputSource: Compare/fragments}
  Report on the comparison: {outputSource: Compare/report}
  Score of each candidate: {outputSource: Score/scores}
steps:
  Compare:
    tool_id: crescout_compare_transitions
    tool_version: 0.2.0+galaxy0
    doc: Finds the favoured transitions and fragments.
    position: {left: 320, top: -560}
    out:
      transitions: {rename: Transitions}
      accuracy: {hide: true}
      fragments: {rename: Most and least favoured fragments}
      consistency: {hide: true}
      tables: {hide: true}
      summary: {rename: Summary of the comparison}
      report: {rename: Report on the comparison}
      figures: {hide: true}
    state:
      positives: {$link: One group}
      negatives: {$link: Other group}
      genome:
        source: history
        file: {$link: Genome}
      motif: null
      pieces:
        fragment: 500
        step: 50
        tracks: []
        conserved: null
      second: {other_positives: null, other_negatives: null, other_genome: null}
      advanced: {strand_from: null, order: 5, select: 0.05, permutations: 1000, folds: 10, fold_table: null, groups: null,
        trees: 500, seed: 1, figure_format: png}
  Train:
    tool_id: crescout_train_model
    tool_version: 0.2.0+galaxy0
    doc: Selects transitions, and fits BART.
    position: {left: 320, top: 330}
    out:
      model: {hide: true}
      summary: {hide: true}
      report: {hide: true}
      figures: {hide: true}
    state:
      positives: {$link: One group}
      values_column: null
      genome:
        source: history
        file: {$link: Genome}
      annotation: null
      method: transition-bart
      tracks: []
      motifs:
        files: null
        names: null
        built_in: null
        typed: null
        cutoff: {rule: default}
      custom: {features: nOcc, learner: svm, whole: false}
      tuning: {kernel: quadratic, cost: 1.0, nu: null, gamma: null, coef0: 0.0, trees: 500, max_depth: null,
        max_parents: 3, weight_mode: predictor, pseudocount: 1.0, pair_distance: 219, pairing: null,
        context: null, min_gc: 0.44, select: null, order: 5, paths_only: false}
      ready: {table: null, columns: null}
      background:
        negatives: {$link: Other group}
        kinds: null
        assume_same_species: false
        outside_repeats: false
        groups: null
      advanced: {exclude: null, window: null, step: null, train_step: null, stranded: false, strand_from: null,
        uncovered: zero, markov_order: 4, seed: 1, figure_format: png}
  Score:
    tool_id: crescout_score_sequences
    tool_version: 0.2.0+galaxy0
    doc: Scores each candidate as a whole.
    position: {left: 640, top: 700}
    out:
      scores: {rename: Score of each candidate}
    state:
      model: {$link: Train/model}
      sequences: {$link: Candidates}
      genome:
        source: history
        file: {$link: Genome}
      tracks: []
      table: null
      advanced: {step: null, strand_from: null}
