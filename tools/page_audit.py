"""Report what the build cannot see of a page that is open in a browser."""

from itertools import pairwise

from playwright.sync_api import Page
from serving import PHONE

LAYOUT_FAULTS = """() => {
  const faults = [...document.querySelectorAll(".temml-error")].map(e => "TeX error: " + e.textContent);
  for (const e of document.querySelectorAll("article .math:not(:has(math))"))
    faults.push("not typeset: " + e.textContent.slice(0, 80));
  for (const e of document.querySelectorAll("article :is(p, .ml-note)"))
    if ([...e.childNodes].some(n => n.nodeType === Node.TEXT_NODE && /\\$|\\\\[a-z]{2}/.test(n.data)))
      faults.push("stray TeX in prose: " + e.textContent.slice(0, 80));
  for (const e of [document.documentElement, document.querySelector(".bd-article-container")])
    if (e.scrollWidth > e.clientWidth + 1) faults.push(`the page scrolls sideways at ${innerWidth} px`);
  return faults;
}"""

MOST_SCREENS = 30
AFTER_THE_PATH = ("Exercises", "Interview questions")  # a case study has no exercises
# The site lays out only what is near the screen, and guesses the height of the rest.
LAY_OUT_ALL = "article * { content-visibility: visible !important }"
SECTION_TOPS = """() => [...document.querySelectorAll("article :is(h1, h2)")]
  .map(e => [e.textContent.replace(/#$/, ""), e.getBoundingClientRect().top])"""


def lay_out_all(page: Page) -> None:
    page.add_style_tag(content=LAY_OUT_ALL)
    page.evaluate("document.body.offsetHeight && document.fonts.ready.then(() => null)")


def main_path(page: Page) -> list[tuple[str, float]]:
    """The length in phone screens of each section from the title down to "Exercises", with the folds as they are."""
    lay_out_all(page)
    tops = page.evaluate(SECTION_TOPS)
    titles = [title for title, _ in tops]
    end = next((at for at, title in enumerate(titles) if title in AFTER_THE_PATH), 0)
    screen = PHONE["viewport"]["height"]
    return [(title, (below - top) / screen) for (title, top), (_, below) in pairwise(tops[: end + 1])]


def set_folds(page: Page, *, unfolded: bool) -> None:
    page.evaluate(
        "open => document.querySelectorAll('.ml-card details, .ml-further > details').forEach(d => d.open = open)",
        unfolded,
    )


def scrolling_formulas(page: Page) -> list[str]:
    """Formulas too wide for their box. That is allowed, but a reader must drag them."""
    return page.evaluate("""() => [...document.querySelectorAll("article .math")]
        .filter(e => e.scrollWidth > e.clientWidth + 4).map(e => e.textContent.trim().slice(0, 60))""")


def layout_faults(page: Page) -> list[str]:
    """Bad TeX and sideways scroll at the present width, with every card unfolded."""
    set_folds(page, unfolded=True)
    lay_out_all(page)
    return page.evaluate(LAYOUT_FAULTS)
