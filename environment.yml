name: likewise
channels:
  - conda-forge
dependencies:
  - python>=3.11,<3.14
  - pip
  # Snakemake is not on conda-forge. pyproject.toml names it and every other dependency.
  - pip:
      - -e .[cluster]
