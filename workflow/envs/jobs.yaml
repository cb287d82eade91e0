# What `--sdm conda` builds for the jobs. It has no Python, so that Snakemake runs them with its own.
# That one has likewise, since the Snakefile imports it, and each rule's digest is of that very code.
# environment.yml makes the environment for both.
channels:
  - conda-forge
dependencies: []
