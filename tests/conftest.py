import os
from pathlib import Path

import pytest


@pytest.fixture(scope="session")
def reference_data():
    """The folder of third-party tables/ and graphs/, which the project may not ship."""
    folder = os.environ.get("LIKEWISE_REFERENCE_DATA")
    if not folder:
        pytest.skip("LIKEWISE_REFERENCE_DATA is not set")
    return Path(folder).resolve()
