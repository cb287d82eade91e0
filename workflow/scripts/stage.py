from likewise.study.harness.jobs import run_job

run_job(snakemake)  # noqa: F821
