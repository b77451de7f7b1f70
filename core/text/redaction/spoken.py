"""A secret in a sentence, after a prompt, or on the line below its name."""

from __future__ import annotations

import re

from core.text.redaction.names import ATTRIBUTES, LIKELY, SURE, VARIANTS, Name
from core.text.redaction.values import narrow_part, passes_for, stands_in

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from core.text.redaction.shapes import Span

_REACH, _MOST_WORDS = 200, 14
_VERBS = (
    " is was are be 's \u2019s becomes remains ist lautet war es est é è e er är on je jest là"
    " adalah это будет теперь هي هو "
)
_SIGNS = " - \u2013 \u2014 = -> => → | "
#: Where words are not spaced, the link is how they end.
_ENDINGS = (":", "\uff1a", "是", "为", "為", "成", "は", "が", "는", "은", "가")
#: What may stand between a link and the value.
_BETWEEN = (
    " now still just simply currently actually always set changed reset updated been to from this"
    " here ``` > >- |- jetzt ahora agora maintenant "
)
#: What carries a sentence on from a key's name towards its value.
_OPENERS = " for of to on in at by i we you that has should will must de da do del du für для от "
_SETTING = ("set", "chang", "updat", "rotat")
_WRAPPING = "\"'`“”\u2018\u2019«»„"
_STOPS = (".", "?", "。", ";")
#: What is said of a password more often than it is one.
_QUALITIES = (
    " secret secure insecure strong weak short long simple blank empty right correct valid"
    " safe unsafe whatever"
    " there here public private unique random plaintext cleartext plain stale known lost gone"
    " fine okay good different shown given taken written chosen forgotten stolen broken kept sent"
    " below above elsewhere default yours mine theirs ready enough clear complex common null "
)
_ADJECTIVES = (
    "ed",
    "ing",
    "ble",
    "ive",
    "ous",
    "ful",
    "less",
    "ry",
    "al",
    "ic",
    "nt",
    "ly",
    "case",
)
_LOGIN = (
    r"(?i:log ?in|credentials|creds)\b(?:(?: \w{1,12}){0,3}? (?:is|are|with|as|using)|:)"
    r" {1,8}[\w.@+-]{2,64}(?: ?/ ?|:| with )([^\s\"'`]{6,128})"
)


def find(text: str, name: Name) -> Iterator[Span]:
    if name.is_password:
        yield from _before(text, name)
    is_command = name.text == "passwd" or name.text.startswith("--")
    if not is_command and _is_in_prose(text[name.end : name.end + 4]):
        yield from _after(text, name)


def _after(text: str, name: Name) -> Iterator[Span]:
    """Follow the sentence to a link, such as "is" or a colon, and judge the word after it."""
    link, linked, is_below, count = "", True, False, -1
    for start, word in _words(text, name.end):
        if word == "\n":
            if not linked:
                return
            is_below = True
            continue
        plain = word.lower().strip(",*")
        if not plain.strip(_WRAPPING + "[]()"):
            linked = linked and (bool(link) or "," not in word)
            continue
        count += 1
        has_gone_astray = is_below or (linked and link and plain != ":")
        if span := _value(text, name, start, word, link if linked else None, is_below):
            yield span
            linked, link = False, ""
        elif word.startswith("```") or (linked and link and f" {plain} " in _BETWEEN):
            continue
        elif has_gone_astray or (count == 0 and not _carries_on(name, plain)):
            return
        elif _links(text, name, plain, count):
            linked, link = True, plain
        else:
            linked = False
        if word.endswith(_STOPS):
            return


def _is_in_prose(after: str) -> bool:
    """Whether what follows a name ends the word, where code would go on."""
    after = after.lstrip(_WRAPPING + "*")
    return not after[:1].isascii() or after[:1].isspace() or after.startswith((":", ",", "s "))


def _words(text: str, position: int) -> Iterator[tuple[int, str]]:
    """Line ends are words too, and so is each stretch of a script that sets no spaces."""
    window, at = text[position : position + _REACH], 0
    for word in window.split(None, _MOST_WORDS)[:_MOST_WORDS]:
        start = window.index(word, at)
        if "\n" in window[at:start]:
            yield position + at, "\n"
        at = start + len(word)
        for _ in range(_MOST_WORDS):
            wide = (n for n, char in enumerate(word) if char < "\u0e00")
            piece = narrow_part(word) or word[: next(wide, len(word))]
            yield position + start, piece
            start, word = start + len(piece), word[len(piece) :]
            if not word:
                break


def _links(text: str, name: Name, word: str, count: int) -> bool:
    if word == "to":  # "send the password to db01" names no password
        around = text[max(0, name.start - 40) : name.end + 24].lower()
        return not name.is_english or any(map(around.__contains__, _SETTING))
    if word in ("on", "e") and name.is_english:
        return False
    return f" {word} " in _VERBS or word.endswith(_ENDINGS) or (count < 5 and f" {word} " in _SIGNS)


def _carries_on(name: Name, word: str) -> bool:
    if name.is_password and name.sureness == SURE:
        return f" {word.strip(':')} " not in ATTRIBUTES
    is_english_word = name.is_english and word[:1].isalpha() and word.isascii()
    return not is_english_word or f" {word.rstrip(':')} " in _OPENERS + _VERBS + VARIANTS


def _value(
    text: str, name: Name, start: int, word: str, link: str | None, is_below: bool
) -> Span | None:
    """`link` is empty right after the name, and None after a word that links nothing."""
    is_cut = start + len(word) == name.end + _REACH
    inner = word.removeprefix("**").lstrip(_WRAPPING + "(,")
    quote, start = word[: len(word) - len(inner)][-1:], start + len(word) - len(inner)
    inner = inner.partition(quote)[0] if quote in ("'", '"', "`") else inner
    value = inner.rstrip(_WRAPPING + ".,;:)?").removesuffix("**")
    end = start + len(value)
    is_verb = bool(link) and f" {link} " in _VERBS
    if is_below:  # then it must be alone on its line, and no table's row
        rest = "" if is_cut else text[end : end + _REACH].partition("\n")[0]
        if rest.strip(_WRAPPING + " \r.,") or ("," in value and not link):
            return None
    if link is None:  # only what could be nothing else
        is_mixed = name.is_password and any(sign in value[1:] for sign in "!#%")
        is_secret = is_mixed and any(map(str.isdigit, value)) and passes_for(name, value)
    elif not name.is_password:
        # With no link, what follows "token" is as often its name or id as its value.
        is_long = len(value) >= (10 if link and name.sureness == SURE else 16)
        is_secret = is_long and bool(link or is_below or "-" not in value)
        is_secret = is_secret and _may_be_made_up(value) and passes_for(name, value)
    elif quote in ("'", '"') and name.sureness == SURE and (is_verb or name.text.isupper()):
        end = text.find(quote, start, start + 256)
        said = text[start:end] if value and end > start else ""
        is_secret = "\n" not in said and not stands_in(said)
    elif is_verb and _is_plain_password(text, name, value, end):
        is_secret = True
    else:
        is_secret = _may_be_made_up(value) and passes_for(name, value)
    if is_secret and is_cut:  # it goes on beyond what was read
        close = re.compile(r"""[.,;:)]?(?:[\s"'`]|$)""").search(text, end)
        end = close.start() if close else end
    return (start, end, name.kind) if is_secret else None


def _may_be_made_up(value: str) -> bool:
    return not (value.islower() and not value.strip("abcdefghijklmnopqrstuvwxyz_-./()"))


def _is_plain_password(text: str, name: Name, value: str, end: int) -> bool:
    """A number or a word after "is", which counts where the clause ends with it."""
    after = text[end : end + 5].lstrip("`")
    ends = after[:1] in ("", "\n", "\r", ",", "。") or after.startswith((". ", ".\n", " and "))
    if not (ends or after == "."):
        return name.sureness == SURE and value.count("-") >= 3 and value.islower()
    if value.isdigit():
        return len(value) >= 4
    if name.sureness != SURE or len(value) < 5 or not value.replace("-", "").isalpha():
        return False
    if "-" in value or not name.is_english:
        return value.count("-") >= 3
    word, before = value.lower(), text[max(0, name.start - 24) : name.start].lower().split()
    if word.endswith(_ADJECTIVES) or f" {word} " in _QUALITIES or not value[1:].islower():
        return False
    return {"if", "when", "unless", "whether", "a"}.isdisjoint(before) and not stands_in(value)


def _before(text: str, name: Name) -> Iterator[Span]:
    """As in "hunter2 is the password" and "use hunter2 as the admin password"."""
    before = text[max(0, name.start - 160) : name.start].rpartition("\n")[2]
    for link in (" is the ", " as the ", " is my ", " as my ", " is our "):
        said, found, rest = before.rpartition(link)
        if found and rest.count(" ") <= 2:
            word = said.rpartition(" ")[2]
            value = word.strip(_WRAPPING)
            following = text[name.end : name.end + 24].lower().split()[:1]
            is_attribute = following and f" {following[0].strip('.,')} " in ATTRIBUTES
            if not is_attribute and _may_be_made_up(value) and passes_for(name, value):
                start = name.start - len(before) + len(said) - len(word) + word.index(value)
                yield start, start + len(value), name.kind
            return


def logins(text: str, lowered: str) -> Iterator[Span]:
    """A user and a password as a pair: "the login is admin / hunter2"."""
    for word in ("login", "log in", "credentials", "creds"):
        at = 0
        while (at := lowered.find(word, at) + 1) > 0:
            line = lowered[at : at + 120].partition("\n")[0]
            after = line[len(word) - 1 :]
            is_pair = "/" in after or ":" in after[1:] or " with " in after[1:]
            if (
                is_pair
                and after.startswith((" ", ":"))
                and (pair := re.compile(_LOGIN).match(text, at - 1))
            ):
                value = pair[1].rstrip(".,;)")
                name = Name(text, at - 1, at - 1 + len(word), True, LIKELY)
                is_name = value.islower() and "-" in value
                if not is_name and "." not in value and passes_for(name, value):
                    yield pair.start(1), pair.start(1) + len(value), "password"
