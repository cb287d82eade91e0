import os
import subprocess
import sys

import numpy as np
from scipy import stats

from likewise.streams import below, random_bits

KERNEL = (
    "from likewise.kernels import kernel\n{imports}\n@kernel\ndef {name}():\n    return {body}\n"
)


def test_an_edit_to_a_callee_in_another_file_reaches_the_cached_caller(tmp_path):
    caller = KERNEL.format(imports="from inner import inner", name="outer", body="inner()")
    (tmp_path / "outer.py").write_text(caller)
    for answer in ("1", "22"):
        (tmp_path / "inner.py").write_text(KERNEL.format(imports="", name="inner", body=answer))
        command = [sys.executable, "-B", "-c", "from outer import outer; print(outer())"]
        assert subprocess.check_output(command, cwd=tmp_path, text=True) == answer + "\n"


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
