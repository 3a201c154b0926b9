"""What is written is what is read. Set MLSTATS_EXAMPLES=20 and MLSTATS_SEED for a long run."""

import os
import random
import re

import pytest
from symbolic.labelled import claim_groups
from symbolic.writing import trees
from symbolic.writing.styles import STYLES, Explicit

from mlstats import exercises, theorems
from mlstats.symbolic import typeset_lines
from mlstats.symbolic.reading import Source
from mlstats.symbolic.terms.nodes import BINDERS

COUNT = round(150 * float(os.environ.get("MLSTATS_EXAMPLES", "1")))
SEED = int(os.environ.get("MLSTATS_SEED", "0"))
PROOFS = [item for item in (*theorems(), *exercises()) if item.proof]
each_style = pytest.mark.parametrize("style", STYLES, ids=lambda style: type(style).__name__)


def outline(node):
    """The tree without the brackets that only group."""
    if node.op == "paren" or (node.op == "shown" and node.name in ("e", "itself")):
        return outline(node.meaning)
    if node.op in ("var", "num"):
        return node.variable.name if node.op == "var" else node.value
    if node.op in ("diff", "subs", "entry", "ref", "shown"):
        return node.op, getattr(node, "name", ""), *map(outline, node.args[1:])
    parts = [outline(arg) for arg in node.args]
    if node.op in ("mul", "add"):
        parts = [
            each for part in parts for each in (part[2:] if isinstance(part, tuple) and part[0] == node.op else [part])
        ]
    assert node.op not in BINDERS or len(parts) in (2, 4)
    return node.op, getattr(node, "order", ""), *parts


def meaning(lines, given):
    """Each step of the statement that the lines become, or None if they are refused."""
    passages = Source(tuple(lines), tuple(given)).read().passages
    if any(passage.fault for passage in passages):
        return None
    steps = [step for passage in passages for step in passage.steps]
    return [[(each.op, *map(outline, each.nodes)) for each in (*step.premises, *step.claims)] for step in steps]


def generated():
    rng = random.Random(SEED)
    return [trees.claim(rng) for _ in range(COUNT)]


@each_style
def test_each_style_gives_the_same_statement_or_is_refused(style):
    read = 0
    for claim in generated():
        text, expected = style.claim(*claim), meaning([Explicit().claim(*claim)], trees.GIVEN)
        assert expected
        found = meaning([text], trees.GIVEN)
        assert found in (expected, None), text
        read += found is not None
    assert read >= 0.75 * COUNT


TOKEN = re.compile(r"\\[A-Za-z]+|np\.(?:linalg\.)?|[A-Za-z]+0?|\*\*|[<=]=|\d+|\S")
SIGNS_OF_NOTHING = {
    "*",
    "·",
    "@",
    "$",
    "np.",
    "np.linalg.",
    "\\",
    ",",
    *(rf"\{name}" for name in ("left", "right", "cdot")),
}
SIGNS_OF_NOTHING |= {r"\operatorname", r"\mathbb"}


@each_style
def test_a_changed_or_missing_token_changes_the_statement_or_is_refused(style):
    rng = random.Random(SEED)
    for claim in generated()[: COUNT // 6]:
        text = style.claim(*claim)
        if (before := meaning([text], trees.GIVEN)) is None:
            continue
        for token in TOKEN.finditer(text):
            if token[0] not in SIGNS_OF_NOTHING:
                other = rng.choice(
                    [
                        each
                        for each in ("theta", "17", "-", "/", "Q", "typo")
                        if each not in token[0].replace("−", "-").replace("θ", "theta")
                    ]
                )
                for replacement in (" ", f" {other} "):
                    changed = text[: token.start()] + replacement + text[token.end() :]
                    assert meaning([changed], trees.GIVEN) != before or _is_idle(token), (text, changed)


def _is_idle(token):
    """`\\sum_i` and `\\prod` say the same with their index or without, and a subscript digit needs no _."""
    return token[0] in ("_", "i") and re.search(r"(?:\\prod_?|\\beta)$", token.string[: token.start()])


@pytest.mark.parametrize("chapter", sorted({item.chapter for item in PROOFS}))
def test_the_printed_latex_and_the_core_text_of_the_bank_read_back(chapter):
    for item in (item for item in PROOFS if item.chapter == chapter):
        expected = meaning(item.lines, item.given)
        printed = [row.latex for row in typeset_lines(item.lines, item.given)]
        passages = Source(tuple(item.lines), item.given).read().passages
        core = [each.translation.core[-1].removeprefix("assume: ") for each in passages]
        assert expected
        assert meaning(core, item.given) == expected, core
        assert meaning(printed, item.given) == expected, printed


@pytest.mark.parametrize("kind", ["rows", "series", "events"])
def test_the_printed_latex_and_the_core_text_of_labelled_claims_read_back(kind):
    for group in claim_groups(kind):
        given = tuple(group["given"])
        for claim in (*group.get("true", ()), *group.get("spelled", ())):
            [row], [passage] = typeset_lines([claim], given), Source((claim,), given).read().passages
            expected = meaning([claim], given)
            assert expected
            assert meaning([row.latex], given) == meaning(passage.translation.core[-1:], given) == expected, claim
