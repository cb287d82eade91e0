"""Print a pin for the lowest version that pyproject.toml allows of each dependency."""

import tomllib
from pathlib import Path

for requirement in tomllib.loads(Path("pyproject.toml").read_text())["project"]["dependencies"]:
    print(requirement.partition(",")[0].replace(">=", "=="))
