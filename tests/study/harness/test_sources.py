import shutil
import subprocess
import sys

import pytest

from likewise.bundle import ROOT

STAGES = {
    "runs": "likewise.study.simeda.runs:run_seeds",
    "searches": "likewise.study.partition.searches:search_seeds",
    "validation": "likewise.study.partition.validation:validate",
    "report": "likewise.study.report.page:write_report",
}


def digests(folder):
    code = "from likewise.study.harness.sources import stage\n"
    code += f"print(*map(stage, {[*STAGES.values()]}))"
    printed = subprocess.check_output([sys.executable, "-c", code], cwd=folder, text=True)
    return dict(zip(STAGES, printed.split(), strict=True))


@pytest.mark.parametrize(
    ("edited", "affected"),
    [
        ("simeda/loop.py", {"runs"}),
        ("split/criteria/ellipsoid.py", {"searches"}),
        ("streams.py", {"runs", "searches", "report"}),
        ("study/partition/models.py", {"validation"}),
        ("report/templates/base.html", {"report"}),
    ],
)
def test_an_edit_changes_the_digests_of_the_stages_that_use_it(tmp_path, edited, affected):
    ignore = shutil.ignore_patterns("__pycache__")
    package = shutil.copytree(ROOT / "src/likewise", tmp_path / "likewise", ignore=ignore)
    before = digests(tmp_path)
    (package / edited).write_text((package / edited).read_text() + "\n")
    after = digests(tmp_path)
    assert {stage for stage in STAGES if before[stage] != after[stage]} == affected
