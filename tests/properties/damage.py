"""Real inputs, each changed in a few places. A random input would be refused at its first byte.

BACKSTORY_TEST_DEPTH=20 tries twenty times as many.
"""

import copy
import os
import random
import re

DEPTH = int(os.environ.get("BACKSTORY_TEST_DEPTH", "1"))

WORDS = (
    "", " ", "\n", "\0", "\ud800", "\ufeff", "\u2028", "é", "İ", "猫", "🛒", "²", "٣", "-1", "0",
    "1e999", "9" * 30, "9" * 5000, "null", "true", "[", "]", "{", "}", "[]", "{}", '"', "'", "\\",
    ":", "::", ",", "#", "*", "%s", "{0}", "---", "```", "<!--", "[[", "]]", "..", "/", "../x",
    "0001-01-01", "0001-01-01T00:00:00+23:00", "9999-12-31", "9999-12-31T23:59:59-23:00",
    "2031-02-30", "a" * 20, "x" * 3000, "[" * 3000,
)  # fmt: skip
VALUES = (
    *WORDS, None, True, False, 0, -1, 1.5, 2**63 - 1, -(2**63), 10**30, 1e308, float("inf"),
    float("nan"), [], {}, [None], [[]], [{}], [1, 2], ["a", "b"], {"a": None}, {"text": 1},
)  # fmt: skip


def chances(count):
    """The same random sources in every run. A failure shows the input that one produced."""
    return (random.Random(seed) for seed in range(count * DEPTH))


def damaged_json(chance, value):
    """With a value or two, at any depth, removed, swapped for another or put in a list."""
    top = [copy.deepcopy(value)]
    for _ in range(chance.randint(1, 2)):
        holder, key = chance.choice(list(_places(top[0])) or [(top, 0)])
        how = chance.random()
        if how < 0.15 and holder is not top:
            del holder[key]
        elif how < 0.25:
            holder[key] = [holder[key]]
        elif how < 0.4 and isinstance(holder[key], str):
            holder[key] = damaged_text(chance, holder[key])
        else:
            holder[key] = copy.deepcopy(chance.choice(VALUES))
    return top[0]


def _places(value):
    if isinstance(value, dict | list):
        for key in value if isinstance(value, dict) else range(len(value)):
            yield value, key
            yield from _places(value[key])


def damaged_text(chance, text):
    """With words swapped or added, lines lost or doubled, or the end cut off."""
    for _ in range(chance.randint(1, 3)):
        pattern = chance.choice([r"(?m)(?<=: ).*$", r"[\w-]+", r"\W", r"(?m)^.*\n?"])
        spans = [match.span() for match in re.finditer(pattern, text)] or [(0, 0)]
        start, end = chance.choice(spans)
        old, word = text[start:end], chance.choice(WORDS)
        new = chance.choice([word, word, word, old + word, word + old, "", old * 2])
        text = text[:start] + new + (text[end:] if chance.random() < 0.95 else "")
    return text


def saved(text):
    """As bytes, where half a surrogate pair becomes a sequence that is not UTF-8."""
    return text.encode("utf-8", "surrogatepass")
