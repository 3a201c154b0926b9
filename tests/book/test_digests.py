"""The page of questions and the sheet of results, built from two small chapters and opened in Chromium."""

import re
import shutil
import subprocess
import sys
from collections import Counter
from hashlib import sha256
from zipfile import ZipFile

import pytest
from serving import PHONE, chromium, find_chromium, serve, visitor
from sphinx.errors import ConfigError

from mlstats import bank
from mlstats.book.outline import ROOT
from mlstats.publish.book.notebooks import notebook_text
from mlstats.publish.sphinx.downloads import requirement

QUESTIONS = [bank.questions(2)[0], bank.question("hat-diagonal"), bank.question("hat-million-rows")]
CHAPTERS = {"02-one": QUESTIONS[:1], "06-two": [bank.theorem("hat-trace"), *QUESTIONS[1:]]}
ADDRESS = "https://example.invalid/book/"
HEADER = (ROOT / "chapters/06-hat-matrix.md").read_text(encoding="utf-8").partition("(ch-")[0]


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    folder = tmp_path_factory.mktemp("digests")
    shutil.copytree(ROOT / "chapters/_static", folder / "chapters/_static")
    for name in ("_config.yml", "chapters/questions.md", "chapters/results-sheet.md"):
        shutil.copy(ROOT / name, folder / name)
    settings = (folder / "_config.yml").read_text(encoding="utf-8")
    (folder / "_config.yml").write_text(settings.replace('baseurl: ""', f"baseurl: {ADDRESS}"), encoding="utf-8")
    for name, items in CHAPTERS.items():
        sources = ["from mlstats import question, theorem", *(f'{item.kind}("{item.id}")' for item in items)]
        cells = "".join(f"```{{code-cell}} ipython3\n{source}\n```\n\n" for source in sources)
        (folder / f"chapters/{name}.md").write_text(f"{HEADER}# {name}\n\n{cells}", encoding="utf-8")
    entries = "".join(f"  - file: chapters/{name}\n" for name in (*CHAPTERS, "results-sheet"))
    (folder / "_toc.yml").write_text(f"format: jb-book\nroot: chapters/questions\nchapters:\n{entries}")
    command = "from jupyter_book.cli.main import main; main()"
    subprocess.run([sys.executable, "-c", command, "build", ".", "-q"], cwd=folder, check=True)
    return folder / "_build/html"


@pytest.fixture
def open_questions(site):
    if not find_chromium():
        pytest.skip("No browser was found, so the page of questions was not tested.")
    faults = []
    with serve(site) as root, chromium(light=True) as browser:

        def open_questions(**options):
            page = visitor(browser, root, faults, **PHONE, **options).new_page()
            page.goto("chapters/questions.html")
            return page

        yield open_questions
    assert not faults


def test_anchors_stay_with_the_chapters(site):
    pages = {path.stem: path.read_text(encoding="utf-8") for path in site.glob("chapters/*.html")}
    anchors = Counter(re.findall(r'id="((?:theorem|question)-[^"]+)"', "".join(pages.values())))
    assert list(anchors.values()) == [1] * 4
    assert 'href="06-two.html#question-hat-diagonal"' in pages["questions"]
    assert 'href="06-two.html#theorem-hat-trace"' in pages["results-sheet"] and "ml-claim" in pages["results-sheet"]


def test_a_chapter_offers_its_notebook(site):
    assert "_sources/chapters/06-two.ipynb" in (site / "chapters/06-two.html").read_text(encoding="utf-8")
    offered = (site / "_sources/chapters/06-two.ipynb").read_text(encoding="utf-8")
    [wheel] = site.glob("mlstats-*.whl")
    assert offered == notebook_text(
        site.parents[1] / "chapters/06-two.md", f"mlstats[notebooks] @ {ADDRESS}{wheel.name}"
    )
    assert "%pip install" in offered and "mlstats/book/source/pyproject.toml" in ZipFile(wheel).namelist()


def test_with_no_address_a_notebook_takes_only_this_builds_wheel(site):
    [wheel] = site.glob("mlstats-*.whl")
    assert requirement("", wheel).endswith(f"#sha256={sha256(wheel.read_bytes()).hexdigest()}")
    with pytest.raises(ConfigError, match="must start with https"):
        requirement("example.org/book", wheel)


def test_the_sheet_lists_its_chapters(site):
    sheet = (site / "chapters/results-sheet.html").read_text(encoding="utf-8")
    assert 'href="#chapter-6"' in sheet and 'id="chapter-6"' in sheet


def test_filters_combine(open_questions):
    page = open_questions()
    cards = page.locator(".ml-card:visible")
    assert cards.count() == 3
    page.get_by_label("Topic").select_option(QUESTIONS[0].topic)
    assert cards.count() == 1 and QUESTIONS[0].topic in cards.text_content()
    page.get_by_label("Topic").select_option("")
    page.get_by_label("Chapter").select_option("6")
    assert cards.count() == 2
    page.get_by_label("Difficulty").select_option("3")
    assert cards.count() == 1 and "million" in cards.text_content()
    page.get_by_label("Words").fill("zebra")
    assert page.locator(".ml-filters [role=status]").inner_text() == "0 of 3 questions"


@pytest.mark.parametrize(
    ("words", "text", "fits"),
    [
        ("t-test", "a <math><mi>t</mi></math> test", True),
        ("t-test", "test the <math><mi>t</mi></math>", False),
        ("r-squared", "<math><msup><mi>R</mi><mn>2</mn></msup></math>", True),
        ("R squared", "R²", True),
        ("heterosked", "heteroscedasticity", True),
        ("ICC", "the intraclass correlation", True),
    ],
)
def test_the_filter_reads_words_as_people_type_them(open_questions, words, text, fits):
    page = open_questions()
    card = page.locator(".ml-card").first
    card.evaluate("(e, text) => e.innerHTML = text", text)
    page.get_by_label("Words").fill(words)
    assert card.is_visible() == fits


def test_the_questions_read_without_javascript(open_questions):
    page = open_questions(java_script_enabled=False)
    assert page.locator(".ml-card:visible").count() == 3 and not page.locator(".ml-filters").is_visible()
