"""`check` and `derive`."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from .core.conclusion import overall
from .intentions import Intentions
from .judge import Judge
from .limits import MAX_LINES, MAX_SECONDS, Invalid, PastLimit, Unreadable, time_limit
from .overreach import overreach
from .prove.existence import NeedsWholeNumber
from .prove.steps import problem_with_rule
from .reading import Lines, Passage, Source, Statement, as_lines, read_given
from .rereading import Rereader
from .terms.nodes import Node
from .terms.statements import Relation, Step
from .translate.rules import Rule
from .typeset.assumptions import typeset_assumption
from .typeset.latex import lines_latex, step_latex
from .typeset.text import step_text
from .verdicts import Derivation, Row, Verdict, strength

_NO_CLAIM = "Expected a claim: two sides with a relation such as = between them."


def check(claim: str, given: Lines = ()) -> Verdict:
    """Prove or refute one claim, such as "H H = H", under the assumptions in `given`.

    The verdict's status is "proved", "tested" (no proof and no counterexample), "refuted" or "invalid".
    """
    if not isinstance(claim, str):
        raise TypeError("The claim must be text. For a list of lines, use derive.")
    derivation = derive([claim], given)
    [row] = derivation.rows
    if row.verdict is None:
        return Verdict("invalid", _NO_CLAIM, claim=claim, latex=row.latex, cause=Unreadable.cause)
    shown = row.latex if row.verdict and row.steps[1:] else row.verdict.latex  # a proof is of every link
    return replace(row.verdict, latex=shown, assumed=derivation.assumed, words=row.words)


def derive(lines: Lines, given: Lines = ()) -> Derivation:
    """Check a derivation line by line. The first line is an expression or a claim; later ones start with a relation."""
    return derive_from(Source(as_lines(lines, "A derivation"), as_lines(given, "The assumptions")))


def derive_from(source: Source) -> Derivation:
    try:
        if len(source.lines) > MAX_LINES:
            raise PastLimit(f"{MAX_LINES:,} lines")
        with time_limit(2 * MAX_SECONDS + len(source.lines) / 4):
            return _judged(source.read())
    except NeedsWholeNumber as need:
        return _with_whole_number(source, need.name)
    except (Invalid, PastLimit) as fault:
        first, *rest = source.lines[:MAX_LINES] or ("",)
        return Derivation(
            source.given, (Row(first, "", (_faulty(fault, first),)), *(Row(line, "", ()) for line in rest))
        )


def _with_whole_number(source: Source, name: str) -> Derivation:
    """As the limit of a sum it was plainly meant to be one. The whole derivation is judged again, and says so."""
    derivation = derive_from(replace(source, given=(*source.given, f"{name}: integer"), goal=None))

    def stated(verdict: Verdict) -> Verdict:
        reason = f"{verdict.reason} The checker assumed that {name} is a whole number."
        return replace(verdict, reason=reason, assumed=(f"{name}: integer", *verdict.assumed))

    rows = tuple(replace(row, steps=tuple(map(stated, row.steps))) for row in derivation.rows)
    return replace(derivation, given=source.given, rows=rows)


def _judged(statement: Statement) -> Derivation:
    judge, rows = Judge(statement.context), _rows(statement)
    as_read = [
        [replace(judge.verdict(step), latex=step_latex(step)) for step in passage.steps]
        for passage in statement.passages
    ]
    for passage, verdicts in zip(statement.passages, _as_meant(statement, as_read), strict=True):
        if not passage.fault:
            rows[passage.row] = _with_verdicts(rows[passage.row], passage, verdicts)
    meaningful = {each.relation.lhs for row in rows for each in row.steps if each.relation and strength(each)}
    for passage in statement.passages if statement.passages[1:] else ():
        row = rows[passage.row]
        rows[passage.row] = replace(row, steps=(*_meaningless_openings(judge, passage, meaningful), *row.steps))
    lines = [line for passage in statement.passages for line in passage.lines if line.role != "aside"]
    is_read = not any(passage.fault for passage in statement.passages)
    whole = overall(step for line in lines for step in line.steps) if is_read else None
    conclusion = (step_latex(whole), step_text(whole)) if whole else ("", "")
    return Derivation(statement.source.given, tuple(rows), *conclusion, statement=statement)


def _as_meant(statement: Statement, as_read: list[list[Verdict]]) -> Iterator[list[Verdict]]:
    """The verdicts on each passage, with none that its writer's meaning may reverse."""
    intentions, rereader = Intentions(statement, as_read), Rereader(statement)

    def first_doubt(at: int, step: Step, verdict: Verdict) -> Invalid | None:
        if verdict.status == "proved":
            return overreach(statement, at, step)
        return intentions.doubt(at, step) if verdict.status == "refuted" else intentions.lack(step)

    for at, passage in enumerate(statement.passages):
        verdicts = [
            _in_doubt(verdict, first_doubt(at, step, verdict))
            for step, verdict in zip(passage.steps, as_read[at], strict=True)
        ]
        doubt = rereader.doubt(at) if any(each.status == "refuted" for each in verdicts) else None
        yield [_in_doubt(each, doubt) if each.status == "refuted" else each for each in verdicts]


def _with_verdicts(row: Row, passage: Passage, verdicts: list[Verdict]) -> Row:
    rules = [_quoted(rule) for rule in passage.translation.rules]
    steps = tuple(replace(verdict, claim=passage.translation.text) for verdict in rules + verdicts)
    return replace(row, steps=steps, latex=r";\quad ".join(filter(None, [row.latex, *(each.latex for each in rules)])))


def _in_doubt(verdict: Verdict, doubt: Invalid | None) -> Verdict:
    return replace(verdict, status="invalid", reason=doubt.reason, cause=doubt.cause) if doubt else verdict


def _quoted(rule: Rule) -> Verdict:
    """The verdict on a rule that a reason quotes. What its letters stand for is a guess, so it is not called false."""
    verdict = replace(check(*rule), position=None, assumed=())
    about = f"The rule “{' '.join(rule.claim.split())}” was read as being about any {'; '.join(rule.given)}."
    if verdict.status == "proved":
        return replace(verdict, reason=about)
    return _in_doubt(verdict, Unreadable(f"{about} So read, it was not proved. Correct it, or use the declared names."))


def _meaningless_openings(judge: Judge, passage: Passage, meaningful: set[Node]) -> Iterator[Verdict]:
    """An opening expression claims nothing, but it must exist."""
    for line in passage.lines:
        if line.opening and line.opening not in meaningful and not line.role:
            verdict = judge.verdict(Step((Relation("=", line.opening, line.opening),)))
            if verdict.status == "invalid":
                yield replace(verdict, claim=passage.translation.text, latex=lines_latex([line]))


def _rows(statement: Statement) -> list[Row]:
    """Each typed line as it was understood, with a verdict only if it could not be read."""
    rows = [Row(text, "", ()) for text in statement.source.lines]
    for passage in statement.passages:
        first, *wrapped = passage.translation.rows
        faults = (_faulty(passage.fault, passage.translation.text),) if passage.fault else ()
        role = "assumed" if any(line.role == "assume" for line in passage.lines) else ""
        rows[first] = Row(rows[first].text, lines_latex(passage.lines), faults, passage.translation.words, role)
        for row in wrapped:
            rows[row] = replace(rows[row], role="wrapped")
    return rows


def _faulty(fault: Invalid | PastLimit, text: str) -> Verdict:
    position = getattr(fault, "position", None)
    return Verdict(
        "invalid", fault.reason, claim=text, position=position and min(position, len(text)), cause=fault.cause
    )


def unjustified(lines: Sequence[str], given: Sequence[str], rules: Sequence[str]) -> list[str]:
    """What is wrong with the rule named beside each line, such as "cancel" or "definition+trace"."""
    problems = []
    try:
        statement = Source(tuple(lines), tuple(given)).read()
        named = list(zip(lines, rules, strict=True))
        for passage in statement.passages:
            text, rule = named[passage.row]
            found = [passage.fault.reason] if passage.fault else []
            found += [problem_with_rule(statement.context, step, rule) for step in passage.steps]
            problems += [f"{text}: {problem}" for problem in found if problem]
    except (Invalid, PastLimit) as fault:
        problems.append(fault.reason)
    return problems


def typeset_given(given: Lines) -> list[tuple[str, str, str]]:
    """For each assumption: its LaTeX, its words, and the id of the theorem that it cites."""
    shown = []
    for said in read_given(as_lines(given, "The assumptions")).said:
        parts = [typeset_assumption(assumption) for assumption, _ in said] or [("", "")]
        *earlier, (latex, words) = parts
        latex = r",\ ".join([*(rf"{tex}\ \text{{{text}}}" if text else tex for tex, text in earlier), latex])
        shown.append((latex, words, "".join(cited for _, cited in said)))
    return shown


def typeset_lines(lines: Lines, given: Lines = ()) -> list[Row]:
    """Each line as it is understood, with no check but that it can be read."""
    lines = as_lines(lines, "A derivation")[:MAX_LINES]
    try:
        return _rows(Source(lines, as_lines(given, "The assumptions")).read())
    except (Invalid, PastLimit) as fault:
        return [Row(text, "", (_faulty(fault, text),)) for text in lines]
