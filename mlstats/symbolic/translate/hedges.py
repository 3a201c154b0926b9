"""Words that were not read, and may have been meant as a condition. Beside them no line is called false."""

import re
from collections.abc import Iterable

from . import lexicon
from .lexicon import Cue
from .phrases import Phrase, Role
from .sentences import EVERY, Sentences

# A property of a name, something held fixed, or a rough claim.
_CONDITION = re.compile(
    r"(?i)\b(?:(?:case|wlog|under)\b|up to|dropping|ignoring|constants?|(?<!the )given\s+\w|condition|fix(?:ed|ing)?\b"
    r"|(?:non-?)?(?:positive|negative|zero|singular)|symmetric|indep|uncorrelated|invertible|idempotent|definite"
    r"|diagonal|orthogonal|integer|normal|iid|disjoint|exclusive|small|large|approx|general|usually)"
    r"|∈|\\in\b|正|对称|独立|可逆|互斥|忽略|近似|一般|给定|固定|条件"
)
# Any other statement about a name, or something that is done to one.
_STATEMENT = re.compile(
    r"(?i)\b(?:(?:is|are|be|has|on)\b|some|exists?|order|derivative|differentiat|integrat|tak(?:e|ing) )"
    r"|存在|求导|积分|对数"
)
_PROVISO = re.compile(r"(?i)\b(?:if|when(?:ever)?|provided|for|assuming|supposing)\b|如果|若|当|假设|假定")
# All else that stands on a formula's own line is harmless only if it names a rule, or tells of the working.
_RULE = re.compile(
    r"(?i)\b(?:rules?|laws?|theorem|lemma|inequality|formula|identity|definition|property|linearity|algebra)\b"
    r"|定理|法则|公式|定义|不等式|线性|展开|化简"
)
_WORKING = re.compile(
    r"expan|simplif|cancel|factor|substitut|collect|multipl|distribut[ei]$|rearrang|pull|plug|split|swap|mov|square"
    r"|bracket|cross|above|previous|line|trace|cyclic|transpos|invers|product|sum|jensen|cauchy|schwarz|bayes|tower"
)
_BOUND = re.compile(r"(?:[\w./-]+\s*(?:[<>]=?|[≤≥])\s*)?[\\\w, ]+\s*(?:[<>!]=?|[≤≥≠]|\\(?:[lg]eq?|neq?))\s*[\\\w./-]+")
_PROPERTIES = {"independence", "idempotent", "zero"}  # of the words that may follow a formula
_PRONOUNS = {"they", "these"}  # the others are among the lexicon's words
_STEM = 5  # letters, so that "independence" recalls "independent"


def hedge_in(sentences: Sentences, phrases: list[Phrase]) -> str:
    """The first such words of a passage, or a side remark such as x > 0."""
    has_claim = any(formula.has_relation for formula in sentences.formulas)
    remarks = (EVERY.sub("", each) for each in sentences.remarks if not lexicon.EQUALITY.search(each))
    hedges = [each for each in remarks if _restricts(each) or (has_claim and not _is_harmless(each))]
    if len(hedges) == 1 and hedges[0].lower() in lexicon.CUES and _is_one_condition(sentences, phrases):
        return ""
    hedges += [each.text for each in sentences.formulas[1:] if each.cue is Cue.NONE and _BOUND.fullmatch(each.text)]
    return hedges[0] if hedges else ""


def _is_one_condition(sentences: Sentences, phrases: list[Phrase]) -> bool:
    """As in "if A then B" and "B if A". In "if A, B" the comma may instead add a second condition."""
    roles = [None if each.is_definition else each.role for each in phrases]
    return roles == [Role.ASSUMPTION, Role.MAIN] and sentences.formulas[-1].joint != ","


def hedge_in_unread(text: str) -> str:
    return text.strip() if _restricts(text) else ""


def only_recalls(hedge: str, given: Iterable[str]) -> bool:
    """Whether it is a reason that the assumptions already state, as "by independence" may be."""
    said, stems = " ".join(given).lower(), [word[:_STEM] for word in _telling_words(hedge) if word not in _PRONOUNS]
    return lexicon.cue_of(_words(hedge)[:1]) is Cue.REASON and bool(stems) and all(stem in said for stem in stems)


def is_condition(remark: str) -> bool:
    """Such words may be an afterthought, and so bear on the lines above them too."""
    cues = {lexicon.cue_of([word]) for word in _words(remark)}
    return bool(cues & {Cue.CONDITION, Cue.SUPPOSITION} or _CONDITION.search(remark))


def is_proviso(words: str) -> bool:
    """Whether they bring in a condition, and not an equation that is about to be solved."""
    return bool(_PROVISO.search(words))


def _restricts(remark: str) -> bool:
    return is_condition(remark) or bool(_STATEMENT.search(remark))


def _is_harmless(remark: str) -> bool:
    return bool(_RULE.search(remark)) or all(
        _WORKING.match(word) or (not word.isascii() and lexicon.cue_of([word]) is not Cue.NONE)
        for word in _telling_words(remark)
    )


def _telling_words(remark: str) -> list[str]:
    return [word for word in _words(remark) if word[1:] and word not in lexicon.WORDS - _PROPERTIES]


def _words(remark: str) -> list[str]:
    return re.findall(r"[a-z]+|[^\x00-\x7f]+", remark.lower())
