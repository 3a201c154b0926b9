"""Bank items as HTML. Every formula of a proof is typeset from the line that the checker has just proved."""

from html import escape

from mlstats.bank.asking import conditions_of, task_of
from mlstats.bank.items import Exercise, Item, Question, Result, Theorem
from mlstats.bank.loader import theorem
from mlstats.bank.prose import paragraphs, phrase
from mlstats.bank.text import ARGUED, LEVELS
from mlstats.bank.verify import verified
from mlstats.symbolic import RULES, typeset_given
from mlstats.symbolic.display import badge, card, copyable, fold, formula, hypothesis, row


def item_html(item: Item) -> str:
    if isinstance(item, Theorem):
        body = _theorem(item)
    elif isinstance(item, Exercise):
        body = _exercise(item)
    else:
        assert isinstance(item, Question)
        body = _question(item)
    return card(body, item.kind, item.anchor)


def _theorem(item: Theorem) -> str:
    if item.argument:
        head = _head(item, f"{item.title}\N{NO-BREAK SPACE}†", badge("tested", ARGUED))
        return head + paragraphs(item.statement) + _given(item) + _part("Argument", paragraphs(item.argument))
    head = _head(item, item.title, badge("proved"))
    claim = _claim(item, "Claim", verified(item).conclusion)
    return head + paragraphs(item.statement) + _given(item) + claim + _part("Proof", _proof(item))


def _exercise(item: Exercise) -> str:
    hints = ""
    for number, hint in reversed(list(enumerate(item.hints, start=1))):
        hints = fold(f"Hint {number} of {len(item.hints)}", paragraphs(hint) + hints)
    task = task_of(item)
    typed = (
        f'<div class="ml-level ml-typed">Typed as <code>{escape(task.text)}</code>'
        f'<div class="ml-call">Graded by <code>exercise("{item.id}").grade(lines)</code></div></div>'
    )
    result = f'<div class="ml-claim ml-result">{formula(verified(item).conclusion)}</div>'
    as_text = fold("As text, to copy", copyable("\n".join(item.lines)))
    return (
        _head(item, item.title, _level(item.difficulty))
        + paragraphs(item.prompt)
        + _given(item)
        + _claim(item, task.label, task.latex)
        + typed
        + hints
        + (fold("Show the result", result) if item.find else "")
        + fold("Worked solution", _proof(item) + as_text)
    )


def _question(item: Question) -> str:
    try:
        link = f"<p>See {_link(theorem(item.link))}.</p>"
    except LookupError:
        link = f'<p><a href="#{item.link}">Go to the related section</a>.</p>'
    points = "".join(f"<li>{phrase(point)}</li>" for point in item.points)
    answers = (
        _part("In 30 seconds", paragraphs(item.short))
        + (_part("A good answer says", f"<ul>{points}</ul>") if points else "")
        + _part("In full", paragraphs(item.answer) + link)
        + _part("The tempting wrong answer", paragraphs(item.wrong))
        + _part("The likely follow-up", paragraphs(item.follow_up))
        + fold("Answer to the follow-up", paragraphs(item.follow_up_answer))
    )
    head = _head(item, "", _level(item.difficulty, item.topic))
    return head + paragraphs(item.ask) + fold("Answer", answers)


def _given(item: Result) -> str:
    """What is assumed stands apart from what earlier theorems supply, which assumes nothing more."""
    groups: dict[str, list[str]] = {"Given": [], "Proved earlier": []}
    for latex, words, cited_id in typeset_given(item.given):
        parts = [hypothesis(latex, words)]
        if cited_id:
            parts.append(f'<span class="ml-cited">by <a href="#theorem-{cited_id}">{theorem(cited_id).name}</a></span>')
        groups["Proved earlier" if cited_id else "Given"].append(f"<span>{' '.join(parts)}</span>")
    return "".join(
        _part(label, f'<div class="ml-values ml-given">{"".join(lines)}</div>')
        for label, lines in groups.items()
        if lines
    )


def _claim(item: Result, label: str, latex: str) -> str:
    conditions = f'<div class="ml-level">{escape(conditions_of(item))}</div>' if verified(item).assumed else ""
    return _part(label, f'<div class="ml-claim">{formula(latex)}{conditions}</div>')


def _proof(item: Result) -> str:
    rows = [
        row(formula(line.latex), f"{phrase(step.reason)} {_rule(step.rule)}")
        for step, line in zip(item.proof, verified(item).rows, strict=True)
    ]
    return f'<div class="ml-proof">{"".join(rows)}</div>'


def rule_name(kind: str) -> str:
    """What the book calls a kind of rule. It keeps the word hypothesis for tests."""
    return "assumption" if kind == "hypothesis" else kind


def _rule(rule: str) -> str:
    if not rule:
        return ""
    kinds = [kind.strip() for kind in rule.split("+")]
    meaning = escape("; ".join(RULES[kind] for kind in kinds))
    labels = ", ".join(map(rule_name, kinds))
    return f'<span class="ml-rule" title="{meaning}">[{labels}]</span>'


def _head(item: Item, title: str, aside: str) -> str:
    name = f'<a class="ml-name" href="#{item.anchor}">{item.name}</a>'
    return f'<div class="ml-head">{name} <strong>{escape(title)}</strong> {aside}</div>'


def _level(difficulty: int, topic: str = "") -> str:
    return f'<span class="ml-level">{escape(" · ".join(filter(None, [topic, LEVELS[difficulty]])))}</span>'


def _link(cited: Theorem) -> str:
    return f'<a href="#{cited.anchor}">{cited.name}, {escape(cited.title)}</a>'


def _part(label: str, body: str) -> str:
    return f'<div class="ml-label">{label}</div>{body}'
