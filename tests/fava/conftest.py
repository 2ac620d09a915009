import json
import os
import shutil
import subprocess
from pathlib import Path

import pytest
from playwright.sync_api import sync_playwright

SAMPLES = Path(__file__).parents[2] / "importers" / "samples"


@pytest.fixture
def url(oled):
    """`oled fava` as a process; the address of our pages, to which a page's name is added."""
    with subprocess.Popen(oled.argv("fava", "--port", "0"), stdout=subprocess.PIPE) as server:
        yield json.loads(server.stdout.readline())["url"].removesuffix("Overview/")
        server.terminate()


@pytest.fixture
def page(url):
    """A tab that fails the test on a script error or a request to anywhere else."""
    chromium = shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")
    if not chromium and not os.environ.get("CI"):
        pytest.skip("Chromium is not installed")
    faults = []
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium, args=["--disable-background-networking"])
        tab = browser.new_page(viewport={"width": 1360, "height": 900})
        tab.set_default_timeout(60_000)
        tab.on("pageerror", faults.append)
        tab.on("request", lambda sent: sent.url.startswith(("http://127.0.0.1", "data:")) or faults.append(sent.url))
        yield tab
        browser.close()
    assert faults == []
