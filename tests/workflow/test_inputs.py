from itertools import permutations

import numpy as np
import pandas as pd

from likewise import similar_instances


def test_a_typo_in_the_config_gets_a_plain_message(new_study):
    printed = new_study().run("--cores", 1, "--config", "simeda={sedes: 2}", succeeds=False)
    assert "simeda: unknown setting 'sedes'. Did you mean 'seeds'?" in printed
    assert "Traceback" not in printed


def test_a_bad_data_set_fails_alone_with_a_clear_log(new_study):
    study = new_study()
    study.config["simeda"]["enabled"] = False
    study.config["partition"] |= {"models": [], "criteria": ["balance"]}
    study.config["partition"]["datasets"][1]["target"] = "Yeild <b>"
    study.run("--cores", 2, "--keep-going", succeeds=False)
    log = (study.folder / "logs/read_dataset/plant.log").read_text()
    assert "'Yield <b>'" in log
    assert "Traceback" not in log
    assert (study.folder / "results/splits/mixture/test.parquet").exists()
    assert (study.folder / "results/work/partition/mixture/0-1/runs.parquet").exists()


def test_a_users_own_family_is_solved_under_a_cpu_budget_and_feeds_the_partitioner(new_study):
    study = new_study()
    family = similar_instances(7, 3, random_state=0)
    np.save(study.folder / "hours.npy", family)
    study.config["simeda"] |= {"budget": "cpu_time", "generations": 60}
    study.config["simeda"]["families"] = [{"name": "own", "problem": "tsp", "files": ["hours.npy"]}]
    runs = {"name": "runs", "path": "results/tables/simeda_runs.parquet", "target": "value"}
    study.config["partition"]["datasets"] = [runs]
    study.run("--cores", 2, "results/splits/runs/test.parquet")

    tours = np.array([(0, *rest) for rest in permutations(range(1, 7))])
    optima = family[:, tours, np.roll(tours, -1, axis=1)].sum(axis=2).min(axis=1)
    table = study.table("simeda_runs")
    np.testing.assert_allclose(table["value"], optima[table["instance"]])
    assert len(pd.read_parquet(study.folder / "results/splits/runs/test.parquet")) == 6
