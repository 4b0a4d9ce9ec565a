{% set version = "0.2.0" %}

package:
  name: crescout
  version: {{ version }}

source:
  path: ../..

build:
  number: 0
  noarch: python
  script: {{ PYTHON }} -m pip install . --no-deps --no-build-isolation -vv
  run_exports:
    - {{ pin_subpackage('crescout', max_pin='x.x') }}
  entry_points:
    - crescout = crescout.cli.main:crescout
    - annotate-targets = crescout.cli.annotate_targets:COMMAND
    - calibrate-threshold = crescout.cli.calibrate_threshold:COMMAND
    - compare-sets = crescout.cli.compare_sets:COMMAND
    - compare-transitions = crescout.cli.compare_transitions:COMMAND
    - core-cre = crescout.cli.core_cre:COMMAND
    - discover-motifs = crescout.cli.discover_motifs:COMMAND
    - enrich-terms = crescout.cli.enrich_terms:COMMAND
    - evaluate-crossval = crescout.cli.evaluate_crossval:COMMAND
    - explain-model = crescout.cli.explain_model:COMMAND
    - generate-negatives = crescout.cli.generate_negatives:COMMAND
    - overlap-filter = crescout.cli.overlap_filter:COMMAND
    - predict-cres = crescout.cli.predict_cres:COMMAND
    - predict-regulon = crescout.cli.predict_regulon:COMMAND
    - scan-genome = crescout.cli.scan_genome:COMMAND
    - score-sequences = crescout.cli.score_sequences:COMMAND
    - score-variants = crescout.cli.score_variants:COMMAND
    - train-model = crescout.cli.train_model:COMMAND

requirements:
  host:
    - python >=3.14
    - pip
    - setuptools >=68
  run:
    - python >=3.14
    - biopython >=1.89
    - fastexcel >=0.22
    - jinja2 >=3.1
    - llvmlite >=0.50
    - matplotlib-base >=3.11
    - numba >=0.68
    - numpy >=2.5
    - polars >=2.2
    - pybigwig >=0.3.30
    - pysam >=0.24
    - scikit-learn >=1.10
    - scipy >=1.18
    - threadpoolctl >=3.8
    - tqdm >=4.70
    - webencodings >=0.6
    - xopen >=2.1

test:
  imports:
    - crescout
  commands:
    - crescout --version
    - generate-negatives --help
    - python -c "import random; [open(n, 'w').writelines(f'>{i}\n{s}' + ''.join(random.choices('ACGT', k=200)) + '\n' for i in range(40)) for n, s in (('yes.fa', 'TGACTCAGCA'), ('no.fa', ''))]"
    - train-model --positives yes.fa --negatives no.fa --report report.html -o model.zip
    - train-model --positives yes.fa --negatives no.fa --method svm-mocca -o model.zip
    - score-sequences --model model.zip --sequences yes.fa | grep percentile

about:
  home: https://example.org/crescout
  license: MIT
  license_file: LICENSE
  summary: Learn cis-regulatory elements from known examples and find the rest in a genome
