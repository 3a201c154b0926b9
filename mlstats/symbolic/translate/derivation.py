"""The lines of a derivation as people write them, turned into lines of core text."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple

from mlstats.symbolic.limits import MAX_CHARACTERS, Invalid, PastLimit, Unreadable, time_limit
from mlstats.symbolic.terms.nodes import ZERO, Node
from mlstats.symbolic.terms.scope import Scope
from mlstats.symbolic.terms.statements import Clause, Line
from mlstats.symbolic.typeset.text import as_text

from .choices import Choices, Fork, Weight
from .cursor import UNKNOWN_NAME
from .formulas import FormulaReader
from .headings import with_heading_defined, words_in_formulas
from .hedges import hedge_in, hedge_in_unread
from .lexicon import Cue
from .loose_ends import first_expression, is_label, refuse_lone_expression, refuse_unused_names
from .parser import Habits
from .passages import Passage, join_wrapped
from .phrases import Phrase, Role, phrases_of
from .rules import is_general, quoted_rule
from .sentences import read_sentences
from .translations import Goal, Translation
from .unsaid import Card, Place

_DEFINES = re.compile(r":=|≔|≜|\\coloneqq|\\triangleq")
_CODE = re.compile(r"@|\.dot\(|%\*%|\b(?:np|numpy)\.[a-z]|^(?=.*==).*\b(?:t|solve|crossprod)\(")


def translate(
    lines: Sequence[str], scope: Scope, habits: Habits, goal: Goal | None, taken: frozenset[Fork]
) -> list[Translation]:
    wrapping = Choices(taken)
    passages = join_wrapped(lines, wrapping, goal is not None)
    habits.has_goal = goal is not None
    habits.is_code = any(_CODE.search(line[:MAX_CHARACTERS]) for line in lines)
    habits.is_solving = bool(goal and goal.has_premise)
    translator = _Translator(FormulaReader(scope.copy(), habits, lines), goal, words_in_formulas(lines if goal else ()))
    translations = []
    for passage, following in zip(passages, [*passages[1:], None], strict=False):
        translation = translator.passage(passage, following, Choices(taken))
        translation.forks += [fork for fork in wrapping.met if fork.text in (lines[row] for row in passage.rows)]
        translations.append(translation)
    translator.refuse_loose_end(None)
    refuse_unused_names(translations)
    return translations


class _Placed(NamedTuple):
    translation: Translation
    line: Line
    cue: Cue


class _Translator:
    """Follows the argument from passage to passage: what continues what, and what is assumed."""

    def __init__(self, reader: FormulaReader, goal: Goal | None, used: frozenset[str]) -> None:
        self.reader, self.goal, self.used = reader, goal, used
        self.place = Place()
        self.card = goal and Card(goal, reader, self.place)
        self.previous: _Placed | None = None  # the last line that was no aside
        self.start: Node | None = None  # the first expression of its chain
        self.resumed: Translation | None = None  # the last that followed one that could not be read
        self.supposed: Clause = ()  # in words, and so for all that follows

    def passage(self, passage: Passage, following: Passage | None, choices: Choices) -> Translation:
        result = Translation(passage.rows, passage.text, forks=choices.met)
        self.place.is_continued = following is not None and following.continues
        self.place.is_last = following is None or not (following.has_relation or following.starts_afresh)
        try:
            if len(passage.text) > MAX_CHARACTERS:
                raise PastLimit(f"{MAX_CHARACTERS:,} characters in a line")
            if passage.repeats_sign:
                raise Unreadable("There is a minus sign on both sides of the line break. Keep one, or use brackets.")
            with time_limit():
                text = with_heading_defined(passage.text, self.used)
                sentences = read_sentences(text, self.reader.scope.names, choices, bool(self.goal))
                result.words = " … ".join(sentences.remarks)
                phrases = phrases_of(sentences.formulas, self.reader, self.place.is_continued)
                result.hedge = "" if self.goal else hedge_in(sentences, phrases)
                result.has_late_condition = any(
                    first.role is Role.ASSUMPTION and first.start > second.start for first, second in pairwise(phrases)
                )
                for phrase in phrases:
                    self._phrase(phrase, result, choices)
        except (Invalid, PastLimit) as fault:
            result.fault, result.lines = fault, [line for line in result.lines if line.index or line.definition]
            result.hedge = "" if self.goal or passage.continues else hedge_in_unread(passage.text)
            self.previous, self.reader.last, self.place.is_broken = None, None, True
        return result

    def _phrase(self, phrase: Phrase, result: Translation, choices: Choices) -> None:
        if self.place.is_broken and phrase.continues and phrase.role is Role.MAIN:
            # What it continues could not be read, but the lines after it can still be checked.
            phrase, self.resumed = phrase.as_fresh_start(), result
        if self.card:
            phrase = self.card.filled_in(phrase, result.words, self.previous is not None, choices)
        if phrase.cue is Cue.NAMING and phrase.role is Role.MAIN and not (phrase.is_definition or self.goal):
            phrase = replace(phrase, role=Role.ASSUMPTION, cue=Cue.SUPPOSITION)  # let x = 2, for a declared x
        if phrase.cue is Cue.EQUALITY and phrase.role is Role.ASIDE and self.start and self.reader.last:
            sides = f"{as_text(self.start)} = {as_text(self.reader.last)}"
            phrase = replace(phrase, text=f"{phrase.text} {'<=>' if phrase.is_exact else '=>'} {sides}")
        self.reader.habits.is_solving |= phrase.role is Role.ASSUMPTION or phrase.has_arrow
        if phrase.role is Role.MENTION and " ".join(phrase.text.split()).strip("()[]-") not in result.words:
            result.words += f" {phrase.text}"
        for line in self._read(phrase, result, choices):
            if phrase.role is Role.MENTION:
                result.mentions += [line.opening] if line.opening else []
            elif line.index:
                result.lines.append(line)
            elif phrase.role is Role.ASIDE:
                result.lines.append(replace(line, role="aside"))
            else:
                self._follow(line, phrase, result, choices)
                self.place.is_broken = False

    def _read(self, phrase: Phrase, result: Translation, choices: Choices) -> list[Line]:
        try:
            return self.reader.read(phrase, choices, result.spans)
        except Invalid as fault:
            is_reason = phrase.role in (Role.ASIDE, Role.MENTION) or phrase.cue is Cue.REASON
            is_reason |= bool(
                self.goal
                and not phrase.continues
                and not self.place.is_continued
                and is_general(phrase.text, self.reader.scope.names)
            )
            is_foreign = is_reason and not phrase.is_definition and fault.reason.startswith(UNKNOWN_NAME)
            if is_foreign and phrase.role is Role.MENTION and quoted_rule(phrase.text, ""):
                return []
            if not is_foreign or not (rule := quoted_rule(phrase.text, result.words)):
                raise
            result.rules.append(rule)
            return []

    def _follow(self, line: Line, phrase: Phrase, result: Translation, choices: Choices) -> None:
        has_arrow = bool(line.arrows and line.arrows[0])
        if has_arrow and not (self.previous and self.previous.line.clauses):
            raise Unreadable("There is no claim before this arrow for it to draw on.", phrase.start)
        if has_arrow or (phrase.cue is Cue.CONSEQUENCE and not line.continues):
            self._assume_previous(has_arrow)
        if not line.continues:
            self.refuse_loose_end(line)
            line.role = self._role(line, phrase, choices)
        if not line.continues or has_arrow:
            self.start = first_expression(line)
        is_set_to_zero = line.arrows[1:] or phrase.role is Role.ASSUMPTION
        lines = self._parted_at_root(line) if is_set_to_zero and not has_arrow else [line]
        result.lines += lines
        self.place.is_arguing |= any(each.role == "assume" or any(each.arrows) for each in lines)
        self.previous = _Placed(result, lines[-1], phrase.cue)
        self.place.has_claim |= bool(line.clauses)
        if line.definition and phrase.cue in (Cue.NONE, Cue.CONSEQUENCE) and not _DEFINES.search(phrase.text):
            labels = self.goal and is_label(line.definition, self.reader.scope)
            result.bare_names += [] if labels else [line.definition.name]
            result.mentions += [line.definition] if labels else []
        self.reader.last = (
            line.opening or line.definition or (None if line.clauses[-1][-1].law else line.clauses[-1][-1].rhs)
        )

    def _role(self, line: Line, phrase: Phrase, choices: Choices) -> str:
        if phrase.role is Role.ASSUMPTION and line.clauses:
            line.clauses[0] = (*self.supposed, *line.clauses[0])
            self.supposed = (
                line.clauses[0] if phrase.cue is Cue.SUPPOSITION and not self._is_root(line) else self.supposed
            )
            return "assume"
        if not self.place.is_arguing or line.definition or any(line.arrows):
            return ""
        is_drawing_on = self.supposed or phrase.cue is Cue.CONSEQUENCE or (self.goal and self.goal.has_premise)
        return "then" if is_drawing_on or choices.second("consequence", Weight.USUAL, phrase.text) else ""

    def _assume_previous(self, has_arrow: bool) -> None:
        """An arrow assumes a bare claim above it. A derivative that is set to zero is assumed too."""
        if not self.previous or not self.previous.line.clauses or any(self.previous.line.arrows):
            return
        translation, line, cue = self.previous
        if line.role == "" and (self._is_root(line) or (has_arrow and not line.continues and cue is Cue.NONE)):
            line.role = "" if line.continues else "assume"
            at = next(at for at, each in enumerate(translation.lines) if each is line)
            translation.lines[at : at + 1] = self._parted_at_root(line)
            self.place.is_arguing = True

    def _is_root(self, line: Line) -> bool:
        """Whether its first clause ends by setting a derivative to zero."""
        if (
            not line.clauses
            or self.start is None
            or (self.place.is_arguing and line.role != "assume" and self.supposed)
        ):
            return False
        is_chain = all(relation.op == "=" for relation in line.clauses[0])
        rhs = line.clauses[0][-1].rhs
        return is_chain and (rhs is ZERO or rhs.op == "zero") and _has_derivative(self.start)

    def _parted_at_root(self, line: Line) -> list[Line]:
        """In `dl/dμ = Σ... = 0 => ...` the derivative is worked out, and only its last link is assumed."""
        if not self._is_root(line):
            return [line]
        (*links, root), *rest = line.clauses
        assumed = Line("assume", clauses=[(root,), *rest], arrows=line.arrows)
        return [Line(continues=line.continues, clauses=[tuple(links)], arrows=[""]), assumed] if links else [assumed]

    def refuse_loose_end(self, following: Line | None) -> None:
        if self.previous and self.previous.translation is not self.resumed and (following or self.place.has_claim):
            translation, line, _ = self.previous
            if line.opening:
                refuse_lone_expression(translation, line.opening, following)


def _has_derivative(node: Node) -> bool:
    parts = (node.body,) if node.op == "subs" else node.args if node.op in ("mul", "neg", "paren") else ()
    return node.op == "diff" or any(map(_has_derivative, parts))
