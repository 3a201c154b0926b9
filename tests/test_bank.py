"""Every item of the bank, against its chapter. `-k ch06` selects one chapter."""

import re
from pathlib import Path

import jupytext
import pytest
from corruption import is_caught

from mlstats import bank
from mlstats.bank import BankError, Exercise, Question, Theorem
from mlstats.bank.loader import chapter_files, read_chapter
from mlstats.bank.verify import verified
from mlstats.symbolic import derive, judge, unjustified
from mlstats.symbolic.instances.search import Search
from mlstats.symbolic.instances.supply import Supply
from mlstats.symbolic.limits import Attempts

CHAPTERS = Path(__file__).parents[1] / "chapters"
FEWEST_EXERCISES = {13: 0}


def readable_items():
    for path in chapter_files():
        try:
            yield from read_chapter(path)
        except BankError:
            continue  # that chapter's own tests report it


ITEMS = list(readable_items())
each_chapter = pytest.mark.parametrize(
    "stem",
    sorted({path.stem for path in [*chapter_files(), *CHAPTERS.glob("[0-9][0-9]-*.md")]}),
    ids=lambda stem: f"ch{stem[:2]}",
)


def each(wanted):
    chosen = [item for item in ITEMS if wanted(item)]
    return pytest.mark.parametrize("item", chosen, ids=lambda item: f"ch{item.chapter:02}-{item.anchor}")


each_proof = each(lambda item: getattr(item, "proof", ()))
each_exercise = each(lambda item: isinstance(item, Exercise))


def items_of(stem, kind):
    return [item for item in read_chapter(bank.loader.FOLDER / f"{stem}.toml") if isinstance(item, kind)]


def last_real_step(item):
    """The index of the last line that takes more than arithmetic, which an answer may leave to the reader."""
    rules = [step.rule for step in item.proof]
    for index in reversed(range(1, len(rules))):
        rules[index] = "arithmetic"
        if unjustified(item.lines, item.given, rules):
            return index
    return len(rules) - 1


@pytest.fixture(scope="module")
def labels():
    text = "\n".join(path.read_text(encoding="utf-8") for path in CHAPTERS.glob("*.md"))
    return {*re.findall(r"^\((.+)\)=$", text, re.MULTILINE), *(item.anchor for item in ITEMS)}


@each_proof
def test_steps_rules_and_citations_check(item):
    assert {step.status for step in verified(item).steps} == {"proved"}


def test_steps_of_the_bank_hold_on_instances(monkeypatch):
    """The instances share no code with the prover, and are given none of its closed forms."""
    steps, verdict = [], judge._Trial.verdict
    monkeypatch.setattr(judge._Trial, "verdict", lambda trial: steps.append(trial) or verdict(trial))
    for item in (item for item in ITEMS if getattr(item, "proof", ())):
        assert derive(item.lines, item.given), item.id
    evaluated = 0
    for step in steps:
        search = Search(Supply(step.context, step.claim.nodes, is_refuting=True), step.claim, Attempts())
        example = search.counterexample(range(3), 0.1)
        assert example is None, f"{judge.relation_text(step.claim)} fails at {example}"
        evaluated += search.passed > 0
    assert evaluated >= 0.8 * len(steps)


@each_proof
def test_a_slip_in_any_line_is_refuted(item):
    missed = [line for index, line in enumerate(item.lines) if not is_caught(item.lines, index, item.given)]
    assert not missed


@each_exercise
def test_solution_is_accepted(item):
    grade = item.grade(item.lines)
    assert grade.correct, grade.feedback


@each_exercise
def test_bare_goal_and_unfinished_solution_are_turned_down(item):
    assert not item.grade([verified(item).conclusion_text]).correct
    # A result that is to be found may be left in another simplified form, which can come one step sooner.
    assert not item.grade(item.lines[: last_real_step(item) - item.find]).correct


@each(lambda item: True)
def test_card_has_its_anchor_and_its_links_resolve(item, labels):
    html = item._repr_html_()
    assert getattr(bank, item.kind)(item.id) == item
    assert f'id="{item.anchor}"' in html
    assert set(re.findall(r'href="#([^"]+)"', html)) - labels == set()


@each_chapter
def test_each_item_is_shown_once_and_in_order(stem):
    cells = [cell.source for cell in jupytext.read(CHAPTERS / f"{stem}.md").cells if cell.cell_type == "code"]
    for kind in (Theorem, Exercise, Question):
        calls = [re.fullmatch(rf"""{kind.kind}\(["'](.+)["']\)""", source.strip()) for source in cells]
        assert [call[1] for call in calls if call] == [item.id for item in items_of(stem, kind)]


@each_chapter
def test_there_is_enough_to_practise(stem):
    assert len(items_of(stem, Exercise)) >= FEWEST_EXERCISES.get(int(stem[:2]), 6)
    assert len(items_of(stem, Question)) >= 8


@each(lambda item: isinstance(item, Exercise) and any(t.id == item.id and isinstance(t, Theorem) for t in ITEMS))
def test_an_exercise_accepts_the_proof_of_its_theorem(item):
    assert item.grade(bank.theorem(item.id).lines).correct
