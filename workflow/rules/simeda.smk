from likewise.study.harness.plan import MATRICES, RUN_TABLE, RUNS, SIMILARITY, SOLVER_COMPILED


rule compile_solver:
    """Compile a solver's kernels once, ahead of the jobs that share them."""
    output:
        touch(SOLVER_COMPILED),
    log:
        "logs/compile_solver/{problem}_{method}.log",
    conda:
        "../envs/jobs.yaml"
    threads: 1
    resources:
        mem_mb=megabytes(),
        runtime=minutes(10),
    params:
        stage=stage("likewise.study.simeda.runs:compile_solver"),
    script:
        "../scripts/stage.py"


rule generate_family:
    """Generate similar instances, as in the paper."""
    output:
        matrices=MATRICES,
    log:
        "logs/generate_family/{family}.log",
    conda:
        "../envs/jobs.yaml"
    threads: 1
    resources:
        mem_mb=megabytes(extra=lambda wildcards: 2 * plan.family_megabytes(wildcards.family)),
        runtime=minutes(),
    params:
        stage=stage("likewise.study.simeda.families:generate_family"),
        spec=lambda wildcards: plan.families[wildcards.family],
        root_seed=config["seed"],
    script:
        "../scripts/stage.py"


rule similarity:
    """Compute a family's similarity matrix."""
    input:
        files=lambda wildcards: plan.family_files(wildcards.family),
    output:
        similarity=SIMILARITY,
    log:
        "logs/similarity/{family}.log",
    conda:
        "../envs/jobs.yaml"
    threads: 1
    resources:
        mem_mb=megabytes(per_input_mb=10),
        runtime=minutes(per_input_mb=0.02),
    params:
        stage=stage("likewise.study.simeda.families:tabulate_similarity"),
        spec=lambda wildcards: plan.families[wildcards.family],
    script:
        "../scripts/stage.py"


rule run_simeda:
    """Solve a family with each migration strategy, for a range of seeds."""
    input:
        files=lambda wildcards: plan.family_files(wildcards.family),
        compiled=lambda wildcards: expand(
            SOLVER_COMPILED,
            problem=plan.families[wildcards.family]["problem"],
            method=wildcards.method,
        ),
    output:
        runs=f"{RUNS}/runs.parquet",
        curves=f"{RUNS}/curves.parquet",
    log:
        "logs/run_simeda/{family}/{method}/{seeds}.log",
    conda:
        "../envs/jobs.yaml"
    threads: 1
    resources:
        mem_mb=megabytes(per_input_mb=10),
        runtime=minutes(per_seed=1, per_input_mb=0.2),
    params:
        stage=stage("likewise.study.simeda.runs:run_seeds"),
        spec=lambda wildcards: plan.families[wildcards.family],
        protocol=lambda wildcards: plan.protocol(wildcards.method),
        root_seed=config["seed"],
    script:
        "../scripts/stage.py"


rule simeda_tables:
    """Gather the runs and test each strategy against none."""
    input:
        runs=plan.run_files("runs.parquet"),
        curves=plan.run_files("curves.parquet"),
        similarity=expand(SIMILARITY, family=plan.families),
    output:
        runs=report(RUN_TABLE, category="Sim-EDA"),
        curves=report("results/tables/simeda_curves.parquet", category="Sim-EDA"),
        similarity=report("results/tables/simeda_similarity.parquet", category="Sim-EDA"),
        summary=report("results/tables/simeda_summary.parquet", category="Sim-EDA"),
    log:
        "logs/simeda_tables.log",
    conda:
        "../envs/jobs.yaml"
    threads: 1
    resources:
        mem_mb=megabytes(per_input_mb=40),
        runtime=minutes(per_input_mb=0.05),
    params:
        stage=stage("likewise.study.simeda.statistics:tabulate"),
        recorded=config["simeda"] | {"root_seed": config["seed"]},
    script:
        "../scripts/stage.py"
