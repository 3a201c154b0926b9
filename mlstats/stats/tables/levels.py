"""Refuse labels that would make levels by accident."""

import re
from collections import Counter
from datetime import time
from typing import Any
from unicodedata import normalize

import numpy as np
import pandas as pd

AMOUNT = re.compile(
    r"[-+−(]?(?:[A-Z]{0,2}[$€£¥￥₹]|USD|EUR|GBP|CNY|RMB)?\s*[-+−]?[.,]?\d[\d.,，．'’\s]*(?:[eE][-+]?\d+)?\)?"
    r"(?P<unit>(?!(?:st|nd|rd|th)\b)[^\d_+–-]{0,12}|[a-zA-Z/]+\^?[23])"
)
_DATE_OR_TIME = re.compile(r"\d{1,4}[-/年 ](\d{1,2}|[A-Za-z]{3})[-/月 ]\d{1,4}.*|\d+:\d\d(:[\d.]+)?( ?[APap][Mm])?")
_TO_NUMBERS = {
    pd.Period: "periods. For a trend, convert them with .dt.to_timestamp()",
    time: "times of day. For a trend, convert them to hours",
}


def check_text(levels: list[Any], name: str) -> None:
    """Refuse text that would make dummies by accident: numbers, dates, blanks, and stray spaces."""
    texts = [str(level).strip() for level in levels]
    remedy = f"If these are categories, write C({name}) or make the column Categorical."
    if example := _disguised_number(texts):
        if held := _TO_NUMBERS.get(type(levels[0])):
            raise ValueError(f"Column {name!r} holds {held}. {remedy}")
        raise ValueError(
            f"Column {name!r} holds numbers or dates as text, such as {example!r}. "
            f"Convert it, with pandas.to_numeric or pandas.to_datetime. {remedy}"
        )
    check_spelling(levels, name, remedy)
    if len(levels) > 2 and any({text.upper() for text in texts} == {*pair} for pair in ("MF", "YN", "TF")):
        raise ValueError(f"Column {name!r} spells one label in several ways: {levels}. {remedy}")


def check_spelling(levels: list[Any], name: str, remedy: str = "If that is meant, make it Categorical.") -> None:
    """Refuse labels that would split or merge levels by accident: blanks, "Male" beside "male ", 7 beside "7"."""
    texts = Counter(map(_plain, levels))
    if "" in texts:
        raise ValueError(f"Column {name!r} has blank text. If it means missing, replace it with NaN. {remedy}")
    if len(texts) < len(levels):
        text = texts.most_common(1)[0][0]
        spellings = [level for level in levels if _plain(level) == text]
        raise ValueError(f"Column {name!r} spells one label in several ways: {spellings}. {remedy}")


def check_match(levels: list[Any], label: Any, name: str) -> None:
    """Refuse labels that `== label` would count as different by accident."""
    if wanted := _plain(label):
        check_spelling([level for level in levels if _plain(level) in ("", wanted)], name)


def check_rounding(levels: Any, name: str) -> None:
    """Refuse sorted numbers that are one level but for rounding, such as 0.3 and 0.1 + 0.2."""
    if (values := np.asarray(levels)).dtype.kind != "f":
        return
    gaps = np.diff(values)
    if (close := (gaps < 1) & (gaps <= 1e-15 * np.abs(values[1:]))).any():
        twins = values[close.argmax() :][:2].tolist()
        raise ValueError(f"Column {name!r} has levels that differ only by rounding: {twins}. Use round() on it.")


def _plain(level: Any) -> str:
    """A label without what slips in when it is typed. Case still tells codes apart, such as AA, Aa and aa."""
    text = " ".join(normalize("NFKC", str(level)).split())
    word = text.removesuffix(".")
    is_word = (
        len(word) > 2
        and word.replace(" ", "").isalpha()
        and word in (word.lower(), word.upper(), word.title(), word.capitalize())
    )
    return word.casefold() if is_word or word.lower() == "no" else text


def _disguised_number(texts: list[str]) -> str | None:
    """An example, if at least half of the texts are dates or amounts. Labels like 1A, 1B, 2A, 2B are not."""
    dates = [text for text in texts if _DATE_OR_TIME.fullmatch(text)]
    if 2 * len(dates) >= len(texts):
        return dates[0]
    amounts = [match for text in texts if (match := AMOUNT.fullmatch(text))]
    if 2 * len(amounts) < len(texts):
        return None
    commonest_unit = Counter(match["unit"] for match in amounts).most_common(1)[0][1]
    return amounts[0][0] if 2 * commonest_unit > len(amounts) or len(amounts) > 12 else None
