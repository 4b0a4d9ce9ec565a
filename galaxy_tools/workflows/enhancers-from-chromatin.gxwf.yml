class: GalaxyWorkflow
label: 'crescout: enhancers from chromatin and sequence'
doc: Learns from known elements and a signal track, predicts others, and shows how much the track
  matters beside the sequence. Add further tracks in the step Predict.
license: MIT
creator:
  - {class: Organization, name: The crescout developers}
inputs:
  Known elements:
    type: data
    doc: Regions of the genome.
    position: {left: 0, top: 0}
  Genome:
    type: data
    doc: FASTA or 2bit.
    position: {left: 0, top: 150}
  Signal:
    type: data
    doc: bigWig, BAM or peaks, such as H3K27ac or ATAC-seq.
    position: {left: 0, top: 300}
outputs:
  Summary of the predictions: {outputSource: Predict/summary}
  Predicted elements: {outputSource: Predict/predictions}
  Candidates to clone: {outputSource: Predict/candidates}
  Model: {outputSource: Predict/model}
  Importance of signal and sequence: {outputSource: Explain/ranking}
  Figures of the model: {outputSource: Explain/figures}
steps:
  Predict:
    tool_id: crescout_predict_cres
    tool_version: 0.2.0+galaxy0
    doc: Trains, calibrates and scans.
    position: {left: 320, top: 0}
    out:
      summary: {rename: Summary of the predictions}
      report: {hide: true}
      figures: {hide: true}
      predictions: {rename: Predicted elements}
      candidates: {rename: Candidates to clone}
      cores: {hide: true}
      scores: {hide: true}
      model: {rename: Model}
      targets: {hide: true}
      genes: {hide: true}
      confident: {hide: true}
    state:
      positives: {$link: Known elements}
      genome:
        source: history
        file: {$link: Genome}
      annotation: null
      method: kmer-motif-net
      tracks:
        - name: signal
          file: {$link: Signal}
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
      goal: {rule: balance}
      expected_elements: null
      background: {negatives: null, kinds: null, assume_same_species: false, outside_repeats: false,
        groups: null}
      space:
        chromosomes: null
        regions: null
        target: {source: same}
        target_exclude: null
        target_tracks: []
      evidence: {require: null, any_of: null, extend: 0}
      naming: {taxon: null, database: null}
      cloning: {how_many: 25, core_length: null}
      advanced: {exclude: null, window: null, step: null, train_step: null, stranded: false, strand_from: null,
        uncovered: zero, markov_order: 4, seed: 1, against: genome, repeats: 10, soft_masked: false,
        max_masked: null, figure_format: png}
  Explain:
    tool_id: crescout_explain_model
    tool_version: 0.2.0+galaxy0
    doc: Ranks the tracks and the sequence.
    position: {left: 640, top: 0}
    out:
      summary: {hide: true}
      weights: {hide: true}
      motifs: {hide: true}
      ranking: {rename: Importance of signal and sequence}
      occurrences: {hide: true}
      contributions: {hide: true}
      verdict: {hide: true}
      report: {hide: true}
      figures: {rename: Figures of the model}
    state:
      model: {$link: Predict/model}
      importance: true
      compare: null
      explain: {kind: nothing}
      naming: {taxon: null, database: null}
      advanced: {control_runs: 1, seed: 1, figure_format: png}
