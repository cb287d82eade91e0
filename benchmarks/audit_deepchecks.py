"""deepchecks' train-test suite, for benchmarks/audit_faults.py, in an environment of its own.

It reads one case a line and writes one answer a line.
"""

import json
import os
import re
import sys
import warnings
from contextlib import redirect_stdout

import pandas as pd

# deepchecks reads these when it is imported, and otherwise calls its makers' server.
os.environ["DISABLE_DEEPCHECKS_ANONYMOUS_TELEMETRY"] = "True"
os.environ["DISABLE_LATEST_VERSION_CHECK"] = "True"

from deepchecks.tabular import Dataset
from deepchecks.tabular.suites import train_test_validation

# The checks that count as naming a fault in rows. A fault in a column is named by any failed check
# that mentions the column.
CHECKS = {"copies": "Samples Mix", "sequence": "Date Train-Test", "relation": "Feature Label"}


def judge(path, column, kinds):
    frame = pd.read_parquet(path)
    if "embedding" in frame:  # It takes no lists.
        frame = frame.join(pd.DataFrame(frame.pop("embedding").tolist()).add_prefix("embedding "))
    part, dates = frame.pop("part"), frame.select_dtypes("datetime").columns
    roles = {
        "label": "target",
        "cat_features": [name for name in frame.select_dtypes("object") if name != "target"],
        "datetime_name": "date" if "date" in dates else None,
    }
    roles["features"] = [name for name in frame if name != "target" and name not in dates]
    if "groups" in kinds:  # Its nearest thing to a group is an index, which must not cross.
        roles = {**roles, "index_name": "subject"}
        for listed in "features", "cat_features":
            roles[listed].remove("subject")
    train, test = (Dataset(frame[part == label], **roles) for label in (0, 1))
    failed = train_test_validation().run(train, test, with_display=False).get_not_passed_checks()
    said = [
        f"{check.get_header()}: {result.details}"
        for check in failed
        for result in check.conditions_results
        if result.category.value != "PASS"
    ]
    wanted = [CHECKS[kind] for kind in kinds if kind in CHECKS]
    if "groups" in kinds:
        wanted = ["Index Train-Test"]
    if wanted or column is None:
        named = any(words in line for words in wanted for line in said)
    else:
        named = any(re.search(rf"(?<!\w){re.escape(column)}(?!\w)", line) for line in said)
    return bool(said), named, [line[:120] for line in said]


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    for line in sys.stdin:
        with redirect_stdout(sys.stderr):
            answer = judge(*json.loads(line))
        print(json.dumps(answer), flush=True)
