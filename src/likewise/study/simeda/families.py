"""Families of instances: generated as in the paper, or a user's own files."""

from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from likewise.files.atomic import atomic
from likewise.simeda.instances import similar_instances
from likewise.simeda.problems import PROBLEMS
from likewise.simeda.similarity import similarity_matrix
from likewise.study.harness.seeds import derive_seed
from likewise.tasks.instances import read_family
from likewise.threads import thread_map


def generate_family(*, spec: dict[str, Any], root_seed: int, matrices: Path) -> None:
    seed = derive_seed(root_seed, "family", spec["name"])
    family = similar_instances(
        spec["size"], spec["count"], change=spec["change"], random_state=seed
    )
    with atomic(matrices) as draft:
        np.save(draft, family)


def tabulate_similarity(*, spec: dict[str, Any], files: list[Path]) -> dict[str, pd.DataFrame]:
    with thread_map(1) as each:
        family = PROBLEMS[spec["problem"]].family()(read_family(spec["problem"], files), each)
    similarity = similarity_matrix(family.comparable(exact=True))
    instance, other = np.indices(similarity.shape).reshape(2, -1)
    columns = {"instance": instance, "other": other, "similarity": similarity.ravel()}
    return {"similarity": pd.DataFrame({"family": spec["name"], **columns})}
