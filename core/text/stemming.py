"""The stem of an English word.

Every store's keyword index holds these stems, so changing a rule needs a migration. Words that the
rules join wrongly are listed in `english.KEPT_APART`.

SQLite's own stemmer cannot be called from Python, where ranking compares terms, and it keeps
"deploy" apart from "deployment". A stemming library costs more to import than a hook may spend.
"""

from __future__ import annotations

_VOWELS = frozenset("aeiouy")
_DOUBLES = ("bb", "dd", "ff", "gg", "mm", "nn", "pp", "rr", "tt")
_TENSES = ("ingly", "edly", "ing", "ed")
_UNCHANGED = frozenset({"news", "bias", "alias", "early", "ugly", "proceed", "exceed", "succeed"})
#: Beginnings that the usual rule would cut into, merging "general" with "generate".
_ROOTS = ("gener", "commun", "univers", "organ", "later", "emerg", "inter")

# Each table is tried in order, so a suffix stands before any shorter one that it ends with.
_DERIVED = {
    "ization": "ize", "ational": "ate", "fulness": "ful", "ousness": "ous", "iveness": "ive",
    "tional": "tion", "biliti": "ble", "lessli": "less", "entli": "ent", "ation": "ate",
    "alism": "al", "aliti": "al", "ousli": "ous", "iviti": "ive", "fulli": "ful", "enci": "ence",
    "anci": "ance", "abli": "able", "izer": "ize", "ator": "ate", "alli": "al", "bli": "ble",
    "ogi": "og",
}  # fmt: skip
_ADJECTIVAL = {
    "ational": "ate", "tional": "tion", "alize": "al", "icate": "ic", "iciti": "ic", "ical": "ic",
    "ness": "", "ful": "",
}  # fmt: skip
_RESIDUAL = dict.fromkeys((
    "ement", "ance", "ence", "able", "ible", "ment", "ant", "ent", "ism", "ate", "iti", "ous",
    "ive", "ize", "al", "er", "ic",
), "")  # fmt: skip
_ANY_SUFFIX = (*_DERIVED, *_ADJECTIVAL, *_RESIDUAL, "li", "ion")


def stem(word: str) -> str:
    """The stem of a word of lower-case ASCII letters."""
    if len(word) <= 2 or word in _UNCHANGED:
        return word
    if "y" in word:
        word = _mark_consonant_y(word)
    root = next(map(len, filter(word.startswith, _ROOTS)), 0) if word.startswith(_ROOTS) else 0
    first = root or _after_syllable(word, 0)
    second = _after_syllable(word, first)
    word = _singular(word)
    if word not in _UNCHANGED:
        word = _without_tense(word, first)
    if len(word) > 2 and word[-1] in "yY" and word[-2] not in _VOWELS:
        word = word[:-1] + "i"
    if word.endswith(_ANY_SUFFIX, first):
        word = _without_derivation(word, first, second)
    return _without_final_letter(word, first, second).lower()


def _mark_consonant_y(word: str) -> str:
    letters = list(word)
    for at, letter in enumerate(letters):
        if letter == "y" and (at == 0 or letters[at - 1] in _VOWELS):
            letters[at] = "Y"
    return "".join(letters)


def _after_syllable(word: str, start: int) -> int:
    """The position after the first consonant that follows a vowel. Suffixes lie beyond it."""
    for at in range(start + 1, len(word)):
        if word[at] not in _VOWELS and word[at - 1] in _VOWELS:
            return at + 1
    return len(word)


def _ends_short(word: str) -> bool:
    if len(word) < 2 or word[-1] in _VOWELS or word[-2] not in _VOWELS:
        return False
    return len(word) == 2 or (word[-3] not in _VOWELS and word[-1] not in "wxY")


def _singular(word: str) -> str:
    if word.endswith(("sses", "aliases")):
        return word[:-2]
    if word.endswith(("ied", "ies")):
        return word[:-2] if len(word) > 4 else word[:-1]
    if word[-1] == "s" and word[-2] not in "us" and not _VOWELS.isdisjoint(word[:-2]):
        return word[:-1]
    return word


def _without_tense(word: str, first: int) -> str:
    if word.endswith(("eed", "eedly")):
        cut = word.rindex("eed")
        return word[: cut + 2] if cut >= first else word
    if not word.endswith(_TENSES):
        return word
    base = word.removesuffix(next(filter(word.endswith, _TENSES)))
    if _VOWELS.isdisjoint(base):
        return word
    if base.endswith(_DOUBLES):
        return base if len(base) == 3 and base[0] in "aeo" else base[:-1]  # "added", "erred"
    if base.endswith(("at", "bl", "iz")) or (len(base) <= first and _ends_short(base)):
        return base + "e"
    return base


def _without_derivation(word: str, first: int, second: int) -> str:
    if word.endswith(tuple(_DERIVED)):
        word = _replaced(word, _DERIVED, first)
    elif word.endswith("li") and len(word) - 2 >= first and word[-3] in "cdeghkmnrt":
        word = word[:-2]
    if word.endswith("ative") and len(word) - 5 >= second:
        word = word[:-5]
    else:
        word = _replaced(word, _ADJECTIVAL, first)
    if word.endswith(("sion", "tion")):
        return word[:-3] if len(word) - 3 >= second else word
    return _replaced(word, _RESIDUAL, second)


def _replaced(word: str, endings: dict[str, str], earliest: int) -> str:
    suffix = next(filter(word.endswith, endings), "")
    cut = len(word) - len(suffix)
    return word[:cut] + endings[suffix] if suffix and cut >= earliest else word


def _without_final_letter(word: str, first: int, second: int) -> str:
    last = len(word) - 1
    if word[-1] == "e" and (last >= second or (last >= first and not _ends_short(word[:-1]))):
        return word[:-1]
    return word[:-1] if word.endswith("ll") and last >= second else word
