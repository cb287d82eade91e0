from likewise.study.harness.resources import megabytes, minutes
from likewise.study.harness.sources import stage


# No log is declared, because a log must have the wildcards of the outputs, which are the user's.
# Nor is a conda environment: the job runs in Snakemake's own, which has imported likewise.
rule split_table:
    """Split a table into parts that are alike. Take it with `module` and `use rule`."""
    input:
        path="table.csv",
    output:
        train="train.csv",
        test="test.csv",
    threads: 1
    resources:
        mem_mb=megabytes(per_input_mb=20),
        runtime=minutes(per_input_mb=0.02),
    params:
        stage=stage("likewise.tasks.split:split_file"),
    script:
        "scripts/stage.py"
