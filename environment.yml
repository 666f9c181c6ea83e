# For conda and Binder: the same pinned versions as `make`.
name: discourse
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.11
  - pip
  - pip:
      - -r requirements.txt
      - .
