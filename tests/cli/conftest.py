"""Fixtures for tests that drive the real command."""

import json
import os
import subprocess
from pathlib import Path

import pytest
from browser import WIDE, ChromiumPage, FirefoxPage, start_chromium

ROOT = Path(__file__).resolve().parents[2]


class Fleetsim:
    """Runs the command in a scratch folder, and fails the test on an unexpected exit status."""

    def __init__(self, folder):
        self.folder = folder
        self.binary = Path(os.environ.get("FLEETSIM", ROOT / "build" / "fleetsim")).resolve()

    def __call__(self, *arguments, status=0, **options):
        options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, **options}
        words = [str(word) for word in (self.binary, *arguments)]
        result = subprocess.run(
            words, cwd=self.folder, encoding="utf-8", timeout=300, check=False, **options
        )
        assert result.returncode == status, f"{result.stdout}\n{result.stderr}"
        return result

    def write(self, name, content):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return name

    def lines(self, *arguments, **options):
        """Standard output, read as JSON Lines."""
        return [json.loads(line) for line in self(*arguments, **options).stdout.splitlines()]

    def summary(self, *arguments, **options):
        self(*arguments, "--quiet", "--summary", "summary.json", **options)
        return json.loads((self.folder / "summary.json").read_text())


@pytest.fixture
def fleetsim(tmp_path):
    return Fleetsim(tmp_path)


@pytest.fixture
def root():
    return ROOT


@pytest.fixture
def public_data():
    """Finds a public data set, which is never committed; skips the test where it is absent."""

    def find(name):
        path = Path(os.environ.get("FLEETSIM_DATA", ROOT / "traces" / "downloads")) / name
        if not path.exists():
            pytest.skip(f"public data '{name}' is absent; see docs/testing.md")
        return path.resolve()

    return find


@pytest.fixture(
    scope="session", params=["chromium", pytest.param("firefox", marks=pytest.mark.slow)]
)
def browser(request, tmp_path_factory):
    if request.param == "chromium":
        page = ChromiumPage(start_chromium())
    else:
        page = FirefoxPage(tmp_path_factory.mktemp("firefox") / "driver.log")
    yield page
    page.driver.quit()


@pytest.fixture
def report(fleetsim, browser):
    """Runs a command with --report and opens the page, which must log and fetch nothing."""

    def run_and_open(*arguments, width=WIDE, **options):
        fleetsim(*arguments, "--report", "report.html", **options)
        return browser.open(fleetsim.folder / "report.html", width)

    yield run_and_open
    assert browser.console() == []
    if isinstance(browser, ChromiumPage):  # Firefox does not tell its driver.
        assert browser.requests() == []


@pytest.fixture
def detect(fleetsim):
    def run(text, *options):
        path = fleetsim.write("m.csv", text)
        lines = fleetsim.lines("detect", path, "--format", "jsonl", *options)
        return [line for line in lines if line["event"] == "outlier"]

    return run
