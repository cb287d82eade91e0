import os
import shutil
import signal
from pathlib import Path

import pytest


@pytest.fixture(scope="session", autouse=True)
def _ctrl_c_is_heard():
    """A shell starts background jobs with SIGINT ignored."""
    signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture(scope="session")
def reference_data():
    """The folder of third-party tables/ and graphs/, which the project may not ship."""
    folder = os.environ.get("LIKEWISE_REFERENCE_DATA")
    if not folder:
        pytest.skip("needs third-party files in LIKEWISE_REFERENCE_DATA: see docs/testing.md")
    return Path(folder).resolve()


@pytest.fixture(scope="session")
def browser():
    chromium = shutil.which("chromium") or shutil.which("chromium-browser")
    if not chromium:
        pytest.skip("needs chromium on the PATH, to open the reports")
    with pytest.importorskip("playwright.sync_api").sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)


@pytest.fixture
def open_page(browser):
    """Give `open_page(path)`. The test fails if a page logs an error or asks for another file."""
    problems = []
    context = browser.new_context(viewport={"width": 1200, "height": 900}, offline=True)

    def open_page(path):
        page, address = context.new_page(), path.resolve().as_uri()
        page.on("console", lambda m: m.type in ("error", "warning") and problems.append(m.text))
        page.on("pageerror", lambda error: problems.append(error))
        page.on("request", lambda r: r.url != address and problems.append(r.url))
        page.goto(address)
        return page

    yield open_page
    context.close()
    assert not problems
