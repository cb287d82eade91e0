from likewise.study.harness.resources import megabytes, minutes
from likewise.study.harness.sources import stage


rule audit_tables:
    """Look for leaks and shifts between tables. Take it with `module` and `use rule`."""
    input:
        train="train.csv",
        test="test.csv",
    output:
        json="audit.json",
    threads: 1
    resources:
        mem_mb=megabytes(per_input_mb=20),
        runtime=minutes(per_input_mb=0.02),
    params:
        stage=stage("likewise.tasks.audit:audit_tables"),
    script:
        "scripts/stage.py"
