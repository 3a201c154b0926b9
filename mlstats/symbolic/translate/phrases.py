"""What each formula of a passage is for: a step of the argument, a reason beside it, an assumption or a new name."""

from __future__ import annotations

import re
from dataclasses import dataclass, replace
from enum import Enum, auto
from typing import TYPE_CHECKING

from mlstats.symbolic.limits import Unreadable
from mlstats.symbolic.terms.statements import RELATIONS
from mlstats.symbolic.typeset.text import as_text

from .atoms import ARROW, Kind
from .lexicon import ANSWER, COMES_TO, WORDS, Cue
from .sentences import Formula

if TYPE_CHECKING:
    from .formulas import FormulaReader

_NAMES = re.compile(r"[^\W\d]\w*")


class Role(Enum):
    MAIN = auto()
    ASIDE = auto()
    ASSUMPTION = auto()
    MENTION = auto()


@dataclass(frozen=True)
class Phrase:
    text: str
    start: int  # in its passage
    role: Role
    cue: Cue = Cue.NONE
    sign: str = ""  # the relation or arrow that it starts with
    has_arrow: bool = False
    is_definition: bool = False
    is_comment: bool = False
    has_lead_in: bool = False
    is_bare: bool = False  # one expression, perhaps after an arrow
    is_exact: bool = False  # "with equality if and only if"

    @property
    def continues(self) -> bool:
        return bool(self.sign)

    def after(self, opening: str) -> Phrase:
        """With something understood before it, which takes up no room in the typed line."""
        sign = opening if opening in RELATIONS else ""
        return replace(
            self, text=f"{opening} {self.text}", start=self.start - len(opening) - 1, sign=sign, is_bare=False
        )

    def as_fresh_start(self) -> Phrase:
        role = Role.ASSUMPTION if ARROW.search(self.sign) else self.role
        text = re.sub(r"\sin\s+\S+$", "", self.text[len(self.sign) :])  # an expression has no "in x"
        return replace(self, text=text, start=self.start + len(self.sign), sign="", role=role)


def phrases_of(formulas: list[Formula], reader: FormulaReader, is_continued: bool) -> list[Phrase]:
    """In the order of reading: a name that `where` gives, and a condition that `if` adds, come before their claim."""
    phrases: list[Phrase] = []
    main: int | None = None  # the index of the last main phrase of this sentence
    formulas = _joined(formulas, reader)
    for formula in formulas:
        main = None if formula.is_first else main
        before = phrases[main] if main is not None else None
        is_later = any(each.role is Role.MAIN for each in phrases)
        phrase = _phrase(formula, reader, before, is_continued and formula is formulas[-1], is_later)
        phrase = replace(phrase, is_bare=phrase.is_bare and len(formulas) == 1)
        if formula.joint and phrases and phrases[-1].is_definition and phrase.is_definition:
            phrase = replace(phrase, role=phrases[-1].role, cue=phrases[-1].cue)
        if phrases and phrases[-1].cue is Cue.CONDITION and phrase.cue is Cue.NONE:
            phrase = replace(phrase, cue=Cue.CONSEQUENCE)
        is_gloss = phrase.is_definition and phrase.role is Role.ASIDE and phrase.cue in (Cue.GLOSS, Cue.NONE)
        if main is not None and before and phrase.role is Role.ASSUMPTION and phrase.cue is not Cue.SUPPOSITION:
            phrases[main : main + 1] = [phrase, replace(_standing_alone(before, reader, main), cue=Cue.CONSEQUENCE)]
            main += 1
        elif main is not None and is_gloss:
            phrases.insert(main, phrase)
            main += 1
        elif reader.habits.has_goal and (use := _first_use(phrase, formula, phrases)) is not None:
            phrases.insert(use, replace(phrase, role=Role.ASIDE))
            main = None if main is None else main + (use <= main)
        else:
            main = len(phrases) if phrase.role is Role.MAIN else main
            phrases.append(phrase)
    return phrases


def _first_use(phrase: Phrase, formula: Formula, earlier: list[Phrase]) -> int | None:
    """Of a name that is explained after its claim, as in "Var(A y) = A V A', A = X'"."""
    name, _, value = phrase.text.partition("=")
    if formula.is_first or not phrase.is_definition or "=" in value or any(each.is_definition for each in earlier[-1:]):
        return None
    return len(earlier) - 1 if earlier and name.strip(" :") in earlier[-1].text else None


def _standing_alone(claim: Phrase, reader: FormulaReader, earlier: int) -> Phrase:
    """A condition comes between "> 0 if b > 0" and the line above, so the end of that line is written out again."""
    if not claim.continues:
        return claim
    if earlier or claim.has_arrow or not (reader.last and reader.habits.has_goal):
        advice = "Start a new line with “if”, and give both sides of the claim after “then”."
        raise Unreadable(f"A condition cannot be added in mid-chain. {advice}", claim.start)
    return claim.after(as_text(reader.last))


def _joined(formulas: list[Formula], reader: FormulaReader) -> list[Formula]:
    """Claims with only "and" or a comma between them are one clause, and so are the names of `a, b > 0`."""
    joined: list[Formula] = []
    for at, formula in enumerate(formulas):
        last = joined[-1] if joined else None
        if last and _belong_together(last, formula, formulas[at + 1 :], reader):
            width = formula.start - last.start - len(last.text)
            joint = ("and" if formula.joint == "and" else ",").center(width, "\f")
            joined[-1] = replace(
                last, atoms=last.atoms + formula.atoms, text=last.text + joint + formula.text, is_mention=False
            )
        else:
            joined.append(formula)
    return joined


def _then_follows(later: list[Formula]) -> bool:
    """In "if A, B, then C" the comma adds a condition, while in "if A, B" it stands for "then"."""
    following = next((each for each in later if not each.joint), None)
    return following is not None and not following.is_first and following.before == ["then"]


def _belong_together(first: Formula, second: Formula, later: list[Formula], reader: FormulaReader) -> bool:
    if second.continues or second.is_mention or first.in_remark != second.in_remark:
        return False
    if not first.has_relation:
        is_listed = second.opening[-1:] == [","] and second.start - first.atoms[-1].end <= 2
        is_subject = (
            not first.before
            or first.cue in (Cue.CONDITION, Cue.SUPPOSITION)
            or first.before[-1] in ("since", "as", "because")
        )
        is_conditional = any(atom.text in ("|", "\\mid") for atom in first.atoms)
        is_subject |= is_conditional and first.cue is Cue.CONSEQUENCE  # hence w | y, mu ~ ...
        return is_listed and is_subject and (is_conditional or bool(_NAMES.fullmatch(first.text.strip("\\"))))
    if not second.joint or reader.is_definition(first.text) or reader.is_definition(second.text):
        return False
    if first.continues and not ARROW.search(first.atoms[0].text):
        return False
    if first.before == ["if"] and first.is_first and _then_follows(later):
        return True
    return second.joint != "," or first.cue in (Cue.NONE, Cue.CONSEQUENCE, Cue.SUPPOSITION) or not second.has_relation


def _phrase(formula: Formula, reader: FormulaReader, main: Phrase | None, is_continued: bool, is_later: bool) -> Phrase:
    """`is_later` if a step of the argument stands before it in its passage."""
    signs = [atom.text for atom in formula.atoms if atom.kind is Kind.RELATION]
    phrase = Phrase(formula.text, formula.start, Role.MAIN, formula.cue, signs[0] if formula.continues else "")
    phrase = replace(
        phrase, has_arrow=any(map(ARROW.search, signs)), is_comment=formula.is_comment, has_lead_in=bool(formula.before)
    )
    if phrase.cue is Cue.SUPPOSITION and main and formula.before[-1:] == ["assuming"]:
        phrase = replace(phrase, cue=Cue.CONDITION)
    if phrase.cue is Cue.EQUALITY:
        phrase = replace(phrase, is_exact=bool(re.search("exactly|恰好", " ".join(formula.opening))))
    is_solved_for = (phrase.cue is Cue.CONSEQUENCE or reader.habits.is_solving) and reader.is_estimate(formula.text)
    rest = phrase.text[len(phrase.sign) :].strip()
    if phrase.has_arrow and reader.distribution_named(rest):  # => Gamma(a, b)
        return replace(phrase, text="~".ljust(len(phrase.text) - len(rest)) + rest, sign="~", has_arrow=False)
    is_bare = not signs or (phrase.has_arrow and formula.continues and not signs[1:])
    phrase = replace(phrase, is_bare=is_bare and not formula.after and not _NAMES.fullmatch(formula.text))
    if not formula.has_relation or formula.is_mention:
        return _without_relation(phrase, formula, reader, main, is_continued)
    if reader.is_definition(formula.text) and not is_solved_for:
        is_chain = len(signs) > 1 or (is_continued and not reader.last)
        is_aside = formula.in_remark or (phrase.cue not in (Cue.NONE, Cue.CONSEQUENCE) and not is_chain)
        return replace(phrase, is_definition=True, role=Role.ASIDE if is_aside else Role.MAIN)
    opens_with = reader.habits.has_goal and formula.before[-1:] == ["with"] and not (main or is_continued)
    if opens_with and (formula.after or reader.variable_set_by(formula.text)):
        return replace(phrase, role=Role.ASSUMPTION, cue=Cue.CONDITION)  # as in "with s = 0 there is no noise"
    return replace(phrase, role=_role_of_claim(phrase, formula, signs, main, bool(reader.last) or is_later))


def _without_relation(
    phrase: Phrase, formula: Formula, reader: FormulaReader, main: Phrase | None, is_continued: bool
) -> Phrase:
    if named := reader.distribution_named(formula.text):
        return replace(
            phrase, text="~ " + named, start=phrase.start + len(formula.text) - len(named) - 2, sign="~", is_bare=False
        )
    is_result = COMES_TO.fullmatch(" ".join(formula.before)) and not formula.after and not formula.in_remark
    if is_result and (main or reader.last) and not formula.has_relation and not re.search(r"\s[x×]\s", formula.text):
        return phrase.after("=")
    if reader.habits.has_goal and ANSWER.search(" ".join(formula.opening)) and not formula.after:
        return phrase.after("LHS =")
    opens_chain = is_continued and not (reader.last or main or formula.in_remark)
    is_headed = reader.habits.has_goal and formula.opening[-1:] == [":"] and not is_continued  # Total: a + b
    is_listed = reader.habits.has_goal and formula.in_remark and _NAMES.fullmatch(formula.text)  # (D, V symmetric)
    if (formula.is_mention and not opens_chain) or is_headed or is_listed:
        return replace(phrase, role=Role.MENTION)
    if main or formula.in_remark:
        raise Unreadable(
            "This expression is not part of any claim. Join it on with a sign, or delete it.", phrase.start
        )
    return phrase


def _role_of_claim(phrase: Phrase, formula: Formula, signs: list[str], main: Phrase | None, in_chain: bool) -> Role:
    cue = phrase.cue
    if phrase.continues:
        return Role.MAIN
    if cue is Cue.CONDITION and any(word.isascii() and word not in WORDS for word in formula.before[:-1]):
        return Role.MENTION  # in "it is largest at x = 0" the claim is in words, and this only says where
    if cue is Cue.EQUALITY:
        return Role.ASIDE
    if formula.before[-1:] == ["where"] and not main and set(formula.before[:-1]) - WORDS:
        return Role.ASSUMPTION  # it is steepest where mu = 1/2
    is_condition = cue is Cue.CONDITION or (cue is Cue.GLOSS and main and not main.continues and "=" not in signs)
    if is_condition or cue is Cue.SUPPOSITION:
        return Role.ASSUMPTION
    is_reason = cue in (Cue.REASON, Cue.GLOSS) and (main or in_chain)
    is_afterthought = main and main.continues and cue is not Cue.CONSEQUENCE
    return Role.ASIDE if formula.in_remark or is_reason or is_afterthought else Role.MAIN
