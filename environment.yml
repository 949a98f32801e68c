# conda env create -f environment.yml && conda activate pattern-classification
# conda provides Python; pip installs this directory, and its libraries at the pinned versions.
name: pattern-classification
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.15
  - pip
  - pip:
      - --constraint constraints.txt
      - --editable .[test]
