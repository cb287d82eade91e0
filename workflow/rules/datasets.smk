from likewise.study.harness.plan import MIXTURE, POOL, any_of


rule simulate_mixture:
    """Simulate a Gaussian mixture."""
    output:
        table=MIXTURE,
        pool=POOL,
    log:
        "logs/simulate_mixture/{dataset}.log",
    wildcard_constraints:
        dataset=any_of(plan.mixtures),
    conda:
        "../envs/jobs.yaml"
    threads: 1
    resources:
        mem_mb=megabytes(),
        runtime=minutes(),
    params:
        stage=stage("likewise.study.partition.mixtures:simulate"),
        spec=lambda wildcards: plan.datasets[wildcards.dataset],
        fresh_rows=config["partition"]["fresh_rows"],
        root_seed=config["seed"],
    script:
        "../scripts/stage.py"


rule read_dataset:
    """Read a data set's file. A bad file fails here, once."""
    input:
        file=dataset_file,
    output:
        pool=POOL,
    log:
        "logs/read_dataset/{dataset}.log",
    wildcard_constraints:
        dataset=any_of(plan.datasets.keys() - plan.mixtures),
    conda:
        "../envs/jobs.yaml"
    threads: 1
    resources:
        mem_mb=megabytes(per_input_mb=20),
        runtime=minutes(per_input_mb=0.02),
    params:
        stage=stage("likewise.study.partition.datasets:read_pool"),
        spec=lambda wildcards: plan.datasets[wildcards.dataset],
    script:
        "../scripts/stage.py"
