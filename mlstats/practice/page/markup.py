"""Small pieces of HTML. A link names a label of the book, and the page turns that into an address."""

import re
from html import escape

from mlstats import bank
from mlstats.bank.items import Question


def link(label: str, words: str) -> str:
    return f'<a href="#{escape(label)}">{escape(words)}</a>'


def titled_link(label: str, otherwise: str) -> str:
    """The page replaces the words with the title of the section, if it knows it."""
    return f'<a href="#{escape(label)}" data-titled>{escape(otherwise)}</a>'


def source_link(question: Question) -> str:
    """To the theorem or the section that answers a question."""
    for theorem in bank.theorems():
        if theorem.id == question.link:
            return link(theorem.anchor, f"{theorem.name}, {theorem.title}")
    return titled_link(question.link, "the related section")


def button(words: str, action: str, /, *, style: str = "", **data: str) -> str:
    more = "".join(f' data-{name}="{escape(value)}"' for name, value in data.items())
    return f'<button type="button" data-action="{action}"{more} class="ml-button {style}">{words}</button>'


def actions(*buttons: str) -> str:
    return f'<div class="ml-actions">{"".join(buttons)}</div>'


def label(words: str) -> str:
    return f'<div class="ml-label">{words}</div>'


def note(words: str) -> str:
    return f'<span class="ml-level">{words}</span>'


def items(entries: list[str], style: str = "") -> str:
    return f'<ul class="ml-list {style}">{"".join(f"<li>{entry}</li>" for entry in entries)}</ul>'


def unstyled(card: str) -> str:
    """The site already has the style that a notebook's output must carry."""
    return re.sub(r"^<style>.*?</style>", "", card, flags=re.DOTALL)
