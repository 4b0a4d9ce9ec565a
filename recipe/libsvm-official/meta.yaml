{% set version = "3.37.0" %}

package:
  name: libsvm-official
  version: {{ version }}

source:
  url: https://pypi.org/packages/source/l/libsvm-official/libsvm_official-{{ version }}.tar.gz
  sha256: 50dc3e118a92b43554160c2095d7f06325751a7b5dad097e401e11b64820d2cf

build:
  number: 0
  script: {{ PYTHON }} -m pip install . --no-deps --no-build-isolation -vv
  run_exports:
    - {{ pin_subpackage('libsvm-official', max_pin='x') }}

requirements:
  build:
    - {{ compiler('cxx') }}
    - {{ stdlib('c') }}
    - llvm-openmp  # [osx]
  host:
    - python
    - pip
    - setuptools
  run:
    - python
    - scipy

test:
  commands:
    - python -c "from libsvm.svmutil import svm_train; assert svm_train([0, 1], [[0], [1]], '-q').get_nr_sv() == 2"

about:
  home: https://www.csie.ntu.edu.tw/~cjlin/libsvm
  license: BSD-3-Clause
  license_file: LICENSE
  summary: The Python binding of LIBSVM, by its authors
