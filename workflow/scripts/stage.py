from likewise.study.jobs import run_job

run_job(snakemake)  # noqa: F821
