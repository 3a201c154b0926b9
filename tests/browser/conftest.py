"""A built site in real Chromium. MLSTATS_SITE names the site; without it, a small one is built once for the run."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from filelock import FileLock
from playwright.sync_api import expect
from serving import DESKTOP, PHONE, chromium, find_chromium, serve, visitor

ROOT = Path(__file__).parents[2]
PAGES = ("06-hat-matrix", "08-leverage", "playground", "interview", "problems", "challenges")
expect.set_options(timeout=120_000)


def build_small_site(folder):
    shutil.copytree(ROOT / "chapters/_static", folder / "chapters/_static", dirs_exist_ok=True)
    shutil.copy(ROOT / "_config.yml", folder)
    for name in PAGES:
        shutil.copy(ROOT / f"chapters/{name}.md", folder / "chapters")
    entries = "".join(f"  - file: chapters/{name}\n" for name in PAGES[1:])
    (folder / "_toc.yml").write_text(f"format: jb-book\nroot: chapters/{PAGES[0]}\nchapters:\n{entries}")
    scripts = Path(sys.executable).parent
    path = {"PATH": f"{scripts}{os.pathsep}{os.environ['PATH']}"}
    subprocess.run([scripts / "jupyter-book", "build", folder, "--quiet"], env=os.environ | path, check=True)


@pytest.fixture(scope="session")
def site(tmp_path_factory, worker_id):
    """The folder of the built site."""
    if not find_chromium():
        message = "No browser was found, so the site was not tested. Install Chromium, or set MLSTATS_CHROMIUM."
        (pytest.fail if os.environ.get("CI") else pytest.skip)(message)
    if given := os.environ.get("MLSTATS_SITE"):
        return Path(given).resolve()
    base = tmp_path_factory.getbasetemp()
    folder = (base if worker_id == "master" else base.parent) / "site"
    with FileLock(f"{folder}.lock"):
        if not (folder / "built").exists():
            build_small_site(folder)
            (folder / "built").touch()
    return folder / "_build/html"


@pytest.fixture(scope="session")
def root(site):
    """The site's address, which has a sub-path."""
    with serve(site) as address:
        yield address


@pytest.fixture(scope="module")
def browser(site):
    # Playwright runs an event loop in this thread, which must be gone before nbval starts a kernel.
    with chromium(light=not os.environ.get("MLSTATS_SITE")) as browser:
        yield browser


@pytest.fixture(params=[DESKTOP, PHONE], ids=["desktop", "phone"])
def screen(request):
    return request.param


@pytest.fixture
def visit(browser, root):
    """visit("chapters/x.html", **options) opens a page in a new profile. Any fault that it meets fails the test."""
    faults, contexts = [], []

    def visit(path, script="", **options):
        contexts.append(visitor(browser, root, faults, **options))
        contexts[-1].add_init_script(f"if (location.host) {{ {script} }}")
        page = contexts[-1].new_page()
        page.goto(path)
        return page

    yield visit
    for context in contexts:
        context.close()
    assert not faults
