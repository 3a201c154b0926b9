"""Reading, grading, reload and export in Firefox and WebKit. `make test-site` runs this."""

import os

import engines
import pytest
from selenium.webdriver.common.by import By
from selenium.webdriver.common.keys import Keys
from selenium.webdriver.support.wait import WebDriverWait

from mlstats import exercise
from mlstats.practice.progress import Progress

pytestmark = pytest.mark.skipif(not os.environ.get("MLSTATS_SITE"), reason="needs a built book: make test-site")
EXERCISE = exercise("hat-idempotent")
BOX, RIGHT, WRONG = f"#{EXERCISE.anchor}", "\n".join(EXERCISE.lines), "H H\n= X X'\n= H"
FONT_IS_LOADED = "return [...document.fonts].some(font => font.family.includes('STIX') && font.status === 'loaded')"
# How far an exponent stands above its base. A browser that did not lay out MathML would put them side by side.
RAISED = """const power = [...arguments[0].querySelectorAll("msup")].find(e => e.children[1].textContent === "−1");
  const [base, exponent] = [...power.children].map(e => e.getBoundingClientRect());
  return base.bottom - exponent.bottom"""
# Selenium cannot reach WebKit's downloads, so the file is read as the page hands it over.
CATCH_DOWNLOAD = """HTMLAnchorElement.prototype.click = async function () {
  window.downloaded = [this.download, await (await fetch(this.href)).text()];
}"""


@pytest.fixture(params=list(engines.PROGRAMS))
def driver(request, tmp_path):
    if missing := engines.missing(request.param):
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"Not installed: {', '.join(missing)}. See .ci/run.")
    with getattr(engines, request.param)(tmp_path) as driver:
        driver.set_window_size(520, 900)
        yield driver


def wait(driver, condition):
    return WebDriverWait(driver, 120, poll_frequency=0.2).until(lambda _: condition())


def find(driver, selector):
    return wait(driver, lambda: driver.find_element(By.CSS_SELECTOR, selector))


def count(driver, selector):
    """Counted in the page, since WebKit fails to hand over an element that is redrawn meanwhile."""
    return driver.execute_script("return document.querySelectorAll(arguments[0]).length", selector)


def top_of(driver, element):
    return driver.execute_script("return arguments[0].getBoundingClientRect().top", element)


def reach(driver, element):
    """Scroll to it, and wait until the text around it has been laid out."""
    tops = []
    while len(tops) < 3 or len(set(tops[-3:])) > 1:
        driver.execute_script("arguments[0].scrollIntoView({block: 'center'})", element)
        driver.execute_async_script("requestAnimationFrame(() => setTimeout(arguments[0], 50))")
        tops.append(round(top_of(driver, element)))
        assert len(tops) < 50, "the page does not come to rest"
    return element


def answer(driver, text, correct):
    box = reach(driver, find(driver, f"{BOX} textarea"))
    box.clear()
    box.send_keys(text.replace("\n", Keys.ENTER))
    rows = f"{BOX} .ml-preview:not([hidden]) .ml-row:has(math)"
    wait(driver, lambda: count(driver, rows) == len(text.splitlines()))
    driver.execute_script("arguments[0].click()", find(driver, f"{BOX} .ml-main"))  # the preview moves the button
    return find(driver, f"{BOX} [role=status][data-correct={correct}]")


def test_read_grade_reload_and_export(driver, root):
    driver.get(f"{root}chapters/06-hat-matrix.html#theorem-hat-trace")
    wait(driver, lambda: driver.execute_script(FONT_IS_LOADED))
    card = find(driver, "#theorem-hat-trace")
    wait(driver, lambda: 0 <= top_of(driver, card) < 150)
    assert driver.execute_script(RAISED, card) > 3
    assert driver.execute_script("return document.documentElement.scrollWidth <= innerWidth")

    verdict = answer(driver, WRONG, "false")
    assert verdict.find_elements(By.TAG_NAME, "math") and "\\(" not in verdict.text
    answer(driver, RIGHT, "true")

    before = top_of(driver, reach(driver, find(driver, "#summary h2")))
    driver.refresh()
    assert find(driver, f"{BOX} textarea").get_property("value") == RIGHT
    wait(driver, lambda: abs(top_of(driver, find(driver, "#summary h2")) - before) < 3)

    driver.get(f"{root}chapters/interview.html")
    driver.execute_script(CATCH_DOWNLOAD)
    export = wait(driver, lambda: driver.find_element(By.XPATH, "//button[contains(., 'Export progress')]"))
    wait(driver, lambda: not count(driver, "[aria-busy=true]") and export.is_enabled())
    driver.execute_script("arguments[0].click()", export)
    name, text = wait(driver, lambda: driver.execute_script("return window.downloaded"))
    attempts = [(event.result, event.text) for event in Progress.from_json(text).events if event.kind == "attempt"]
    assert name.endswith(".json") and attempts == [("wrong", WRONG), ("correct", RIGHT)]


def test_numpy_runs_and_a_new_line_is_indented(driver, root):
    driver.get(f"{root}chapters/challenges.html")
    box = "#challenge-least-squares"
    area = reach(driver, find(driver, f"{box} textarea"))
    area.clear()
    area.send_keys("def least_squares(X, y):", Keys.ENTER, "return np.linalg.pinv(X) @ y")
    reach(driver, find(driver, f"{box} .ml-main")).click()
    assert "Correct" in find(driver, f"{box} [data-correct]").text
