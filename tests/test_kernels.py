import os
import subprocess
import sys

import numpy as np
import pytest
from scipy import stats

from likewise.streams import below, random_bits

KERNEL = (
    "from likewise.kernels import kernel\n{imports}\n@kernel\ndef {name}():\n    return {body}\n"
)


@pytest.mark.parametrize(
    ("imports", "body", "inner"),
    [
        ("from inner import inner", "inner()", KERNEL.format(imports="", name="inner", body="{}")),
        ("from inner import LANES", "LANES", "LANES = {}"),
        ("import inner", "inner.LANES[0]", "import numpy\nLANES = numpy.array([{}])"),
    ],
    ids=["kernel", "constant", "attribute"],
)
def test_an_edit_to_another_file_reaches_the_cached_caller(tmp_path, imports, body, inner):
    (tmp_path / "outer.py").write_text(KERNEL.format(imports=imports, name="outer", body=body))
    for answer in ("1", "22"):
        (tmp_path / "inner.py").write_text(inner.format(answer))
        command = [sys.executable, "-B", "-c", "from outer import outer; print(outer())"]
        assert subprocess.check_output(command, cwd=tmp_path, text=True) == answer + "\n"


def test_kernels_give_the_same_split_as_plain_python():
    program = (
        "import likewise, numpy; X = numpy.random.default_rng(0).normal(size=(40, 2)); "
        "print(likewise.partition(X, criterion='energy', max_iter=5, random_state=0).labels)"
    )
    command = [sys.executable, "-W", "error::RuntimeWarning", "-c", program]
    plain = subprocess.check_output(command, env=os.environ | {"NUMBA_DISABLE_JIT": "1"})
    assert plain == subprocess.check_output(command)


def test_a_kernel_runs_where_no_cache_can_be_written(tmp_path):
    (tmp_path / "lone.py").write_text(KERNEL.format(imports="", name="lone", body="7"))
    # Files where the cache folders would go stop even root from writing there.
    for name in ("__pycache__", "home"):
        (tmp_path / name).touch()
    home = {"HOME": str(tmp_path / "home"), "XDG_CACHE_HOME": "home", "NUMBA_CACHE_DIR": ""}
    command = [sys.executable, "-c", "from lone import lone; print(lone())"]
    assert subprocess.check_output(command, cwd=tmp_path, env=os.environ | home) == b"7\n"


def test_the_stream_is_splitmix64():
    stream = np.array([1234567], dtype=np.uint64)
    assert [random_bits(stream) for _ in range(2)] == [6457827717110365317, 3203168211198807973]


def test_bounded_integers_are_uniform():
    stream = np.array([0], dtype=np.uint64)
    counts = np.bincount([below(stream, 7) for _ in range(7000)])
    assert len(counts) == 7
    assert stats.chisquare(counts).pvalue > 0.01
