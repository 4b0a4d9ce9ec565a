class: GalaxyWorkflow
label: 'crescout: Polycomb study'
doc: From known Polycomb response elements to high-confidence cores, their genes and terms, in the
  steps of Bredesen and Rehmsmeier 2019, but against real genomic background.
license: MIT
creator:
  - {class: Organization, name: The crescout developers}
inputs:
  Known elements:
    type: data
    doc: Regions of the genome, or their sequences.
    position: {left: 0, top: -100}
  Genome:
    type: data
    doc: FASTA or 2bit.
    position: {left: 0, top: 200}
  H3K27me3:
    type: data
    doc: Domains that a confident core must overlap.
    position: {left: 1350, top: -560}
  Polycomb peaks:
    type: data
    doc: Peaks of Polycomb proteins, of which a confident core must overlap one.
    position: {left: 1350, top: -440}
  Genes:
    type: data
    doc: GTF, GFF3 or BED.
    position: {left: 1620, top: 0}
  Terms:
    type: data
    doc: GAF, or rows of a gene and a term.
    position: {left: 1620, top: 200}
outputs:
  Accuracy: {outputSource: Cross-validate/accuracy}
  Calibrated model: {outputSource: Calibrate/calibrated}
  Summary of the threshold: {outputSource: Calibrate/summary}
  Summary of the predictions: {outputSource: Scan/summary}
  All predictions: {outputSource: Scan/predictions}
  High-confidence cores: {outputSource: Confident cores/kept}
  Genes of the high-confidence cores: {outputSource: Target genes/targets}
  Terms of the high-confidence cores: {outputSource: Enriched terms/terms}
steps:
  Negatives:
    tool_id: crescout_generate_negatives
    tool_version: 0.2.0+galaxy0
    doc: Draws real windows that hold no known element.
    position: {left: 270, top: -200}
    out:
      sequences: {rename: genomic negatives, hide: true}
      places: {hide: true}
    state:
      positives: {$link: Known elements}
      genome:
        source: history
        file: {$link: Genome}
      negatives: {kind: genomic, match_gc: false, match_repeats: false}
      count: null
      length: 3000
      annotation: null
      advanced: {exclude: null, assume_same_species: false, outside_repeats: false, markov_order: 4,
        seed: 1}
  Cross-validate:
    tool_id: crescout_evaluate_crossval
    tool_version: 0.2.0+galaxy0
    doc: Measures the accuracy on elements that did not train.
    position: {left: 540, top: -760}
    out:
      accuracy: {rename: Accuracy}
      scores: {hide: true}
      summary: {hide: true}
      report: {hide: true}
      figures: {hide: true}
    state:
      positives: {$link: Known elements}
      values_column: null
      genome:
        source: history
        file: {$link: Genome}
      annotation: null
      method: [svm-mocca]
      tracks: []
      motifs:
        files: null
        names: null
        built_in: M2019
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
      background:
        negatives: {$link: Negatives/sequences}
        kinds: null
        assume_same_species: false
        outside_repeats: false
        groups: null
      advanced: {exclude: null, window: null, step: null, train_step: null, stranded: false, strand_from: null,
        uncovered: zero, markov_order: 4, seed: 1, figure_format: png}
  Train:
    tool_id: crescout_train_model
    tool_version: 0.2.0+galaxy0
    doc: Fits SVM-MOCCA on all the elements.
    position: {left: 540, top: 0}
    out:
      model: {hide: true}
      summary: {hide: true}
      report: {hide: true}
      figures: {hide: true}
    state:
      positives: {$link: Known elements}
      values_column: null
      genome:
        source: history
        file: {$link: Genome}
      annotation: null
      method: svm-mocca
      tracks: []
      motifs:
        files: null
        names: null
        built_in: M2019
        typed: null
        cutoff: {rule: default}
      custom: {features: nOcc, learner: svm, whole: false}
      tuning: {kernel: quadratic, cost: 1.0, nu: null, gamma: null, coef0: 0.0, trees: 500, max_depth: null,
        max_parents: 3, weight_mode: predictor, pseudocount: 1.0, pair_distance: 219, pairing: null,
        context: null, min_gc: 0.44, select: null, order: 5, paths_only: false}
      ready: {table: null, columns: null}
      background:
        negatives: {$link: Negatives/sequences}
        kinds: null
        assume_same_species: false
        outside_repeats: false
        groups: null
      advanced: {exclude: null, window: null, step: null, train_step: null, stranded: false, strand_from: null,
        uncovered: zero, markov_order: 4, seed: 1, figure_format: png}
  Calibrate:
    tool_id: crescout_calibrate_threshold
    tool_version: 0.2.0+galaxy0
    doc: Chooses the threshold against the genome.
    position: {left: 810, top: 0}
    out:
      calibrated: {rename: Calibrated model}
      curve: {hide: true}
      summary: {rename: Summary of the threshold}
      report: {hide: true}
      figures: {hide: true}
    state:
      model: {$link: Train/model}
      genome:
        source: history
        file: {$link: Genome}
      tracks: []
      goal: {rule: balance}
      expected_elements: null
      space: {chromosomes: null, regions: null}
      advanced: {positives: null, exclude: null, against: genome, repeats: 10, markov_order: 4, seed: 1,
        figure_format: png}
  Scan:
    tool_id: crescout_scan_genome
    tool_version: 0.2.0+galaxy0
    doc: Predicts elements.
    position: {left: 1080, top: 0}
    out:
      predictions: {rename: All predictions}
      sequences: {hide: true}
      scores: {hide: true}
      summary: {rename: Summary of the predictions}
      report: {hide: true}
      figures: {hide: true}
    state:
      model: {$link: Calibrate/calibrated}
      genome:
        source: history
        file: {$link: Genome}
      tracks: []
      calls: {rule: model}
      annotation: null
      output_format: bed
      fasta: false
      bigwig: false
      space: {chromosomes: null, regions: null}
      advanced: {exclude: null, step: null, soft_masked: false, max_masked: null, figure_format: png}
  All cores:
    tool_id: crescout_core_cre
    tool_version: 0.2.0+galaxy0
    doc: Narrows each prediction, before the filter.
    position: {left: 1350, top: 0}
    out:
      cores: {rename: Cores of all predictions, hide: true}
      sequences: {hide: true}
    state:
      model: {$link: Calibrate/calibrated}
      regions: {$link: Scan/predictions}
      genome:
        source: history
        file: {$link: Genome}
      tracks: []
      output_format: bed
      fasta: false
      advanced: {algorithm: '2019', exclude: null, soft_masked: false}
  Confident cores:
    tool_id: crescout_overlap_filter
    tool_version: 0.2.0+galaxy0
    doc: Keeps the cores that have the marks of Polycomb.
    position: {left: 1620, top: -560}
    out:
      kept: {rename: High-confidence cores}
      overlaps: {hide: true}
      summary: {hide: true}
      report: {hide: true}
      figures: {hide: true}
    state:
      regions: {$link: All cores/cores}
      require: {$link: H3K27me3}
      any_of: {$link: Polycomb peaks}
      extend: 0
      exclude: null
      reference: null
      advanced: {figure_format: png}
  Target genes:
    tool_id: crescout_annotate_targets
    tool_version: 0.2.0+galaxy0
    doc: Names the genes of those cores.
    position: {left: 1890, top: -560}
    out:
      targets: {rename: Genes of the high-confidence cores}
      genes: {hide: true}
      summary: {hide: true}
      report: {hide: true}
      figures: {hide: true}
    state:
      regions: {$link: Confident cores/kept}
      annotation: {$link: Genes}
      mode: overlap-or-closest
      max_distance: null
      compare_genes: null
      advanced: {upstream: 3000, downstream: 500, shrink_cds: 0, figure_format: png}
  Enriched terms:
    tool_id: crescout_enrich_terms
    tool_version: 0.2.0+galaxy0
    doc: Tests the terms near those cores, allowing for each gene's territory.
    position: {left: 1890, top: 0}
    out:
      terms: {rename: Terms of the high-confidence cores}
      summary: {hide: true}
      report: {hide: true}
      figures: {hide: true}
    state:
      tested:
        kind: regions
        regions: {$link: Confident cores/kept}
        annotation: {$link: Genes}
      associations: {$link: Terms}
      ontology: null
      advanced: {figure_format: png}
