"""A secret in a sentence, or after a prompt."""

from __future__ import annotations

import re

from .names import ATTRIBUTES, FAINT, LIKELY, SURE, VARIANTS, Name
from .spans import Span
from .values import (
    is_hexadecimal,
    is_machine_made,
    is_wordless,
    narrow_part,
    passes_for,
    repeats_name,
    stands_in,
)

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

_REACH, _MOST_WORDS, _LONGEST_BEFORE = 200, 14, 1_000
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
    " here it is it's it\u2019s probably maybe jetzt ahora agora maintenant "
)
#: What carries a sentence on from a key's name towards its value.
_OPENERS = " for of to on in at by i we you that has should will must de da do del du für для от "
_GIVING = " use used using type enter try paste "
_OWNED = ("the", "my", "our", "your", "its", "a", "an")
_SETTING = ("set", "chang", "updat", "rotat")
WRAPPING = "\"'`“”\u2018\u2019«»„"
_CLOSING = {"'": "'", '"': '"', "`": "`", "[": "]", "“": "”", "\u2018": "\u2019", "«": "»"}
_IN_PROSE = (":", ",", "s ", ". I", "? I")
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
    r"(?i:(?:log|sign) ?in|credentials|creds|password)\b"
    r"(?:(?: \w{1,12}){0,3}? (?:is|are|with|as|using)|:)"
    r" {1,8}[\w.@+-]{2,64}(?: ?/ ?|:| with | and )([^\s\"'`]{6,128})"
)


def find(text: str, name: Name) -> Iterator[Span]:
    yield from _before(text, name)
    if not name.is_command and _is_in_prose(text[name.end : name.end + 4]):
        yield from _after(text, name)


def _after(text: str, name: Name) -> Iterator[Span]:
    """Follow the sentence to a link, such as "is" or a colon, and judge the word after it."""
    link, linked, count, has_gone_astray = "", True, -1, False
    words = list(_words(text, name.end))
    for at, (start, word) in enumerate(words):
        plain = word.lower().strip(",*")
        if not plain.strip(WRAPPING + "[]()"):
            linked = linked and (bool(link) or "," not in word or not name.is_password)
            continue
        count += 1
        is_unexpected = linked and link and plain != ":"
        following = words[at + 1][1].lower() if at + 1 < len(words) else ""
        if span := _value(text, name, start, word, link if linked else None):
            yield span
            linked, link = False, ""
        elif linked and link and f" {plain} " in _BETWEEN:
            continue
        elif word in _STOPS and following in ("it", "it's", "it\u2019s"):
            linked, link = True, ":"
            continue
        elif count == 0 and not carries_on(name, plain):
            return
        elif has_gone_astray or is_unexpected:  # a later link would be about something else
            linked, has_gone_astray = False, True
        elif _links(text, name, plain, count):
            linked, link = True, plain
        else:
            linked = False
        if word.endswith(_STOPS):
            return


def _is_in_prose(after: str) -> bool:
    """Whether what follows a name ends the word, where code would go on."""
    after = after.lstrip(WRAPPING + "*")
    return not after[:1].isascii() or after[:1].isspace() or after.startswith(_IN_PROSE)


def _words(text: str, position: int) -> Iterator[tuple[int, str]]:
    """Up to the line's end. Each stretch of a script that sets no spaces is a word too."""
    window, at = text[position : position + _REACH].partition("\n")[0], 0
    for word in window.split(None, _MOST_WORDS)[:_MOST_WORDS]:
        start = window.index(word, at)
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


def carries_on(name: Name, word: str) -> bool:
    """Whether the word after a name leaves the sentence about the secret itself."""
    if name.is_password and name.sureness == SURE:
        return f" {word.strip(':')} " not in ATTRIBUTES
    is_english_word = name.is_english and word[:1].isalpha() and word.isascii()
    return not is_english_word or f" {word.rstrip(':')} " in _OPENERS + _VERBS + VARIANTS


def _value(text: str, name: Name, start: int, word: str, link: str | None) -> Span | None:
    """`link` is empty right after the name, and None after a word that links nothing."""
    is_cut = start + len(word) == name.end + _REACH
    inner = word.removeprefix("**").lstrip(WRAPPING + "(,")
    is_enclosed = inner.rstrip(".,").endswith("]") and inner.startswith("[")
    inner = inner[1:] if is_enclosed and not stands_in(inner) else inner
    quote, start = word[: len(word) - len(inner)][-1:], start + len(word) - len(inner)
    inner = inner.partition(_CLOSING[quote])[0] if quote in _CLOSING else inner
    value = inner.rstrip(WRAPPING + ".,;:)?").removesuffix("**")
    end = start + len(value)
    is_verb = bool(link) and f" {link} " in _VERBS
    is_setting = name.text.isupper() and not link
    if link is None:
        is_secret = name.is_password and _is_nothing_else(name, value)
    elif not name.is_password:
        # A short hash, or a name with dashes, is as often the id of a token as its value.
        is_sure = name.sureness == SURE
        is_long = len(value) >= (16 if is_hexadecimal(value) and not is_sure else 10)
        is_secret = is_long and bool(link or is_sure or "-" not in value or not value.islower())
        is_secret = is_secret and _may_be_made_up(value) and passes_for(name, value)
    elif quote in ("'", '"', "“") and name.sureness == SURE and (is_verb or is_setting):
        end = text.find(_CLOSING[quote], start, start + 256)
        said = text[start:end] if value and end > start else ""
        is_secret = "\n" not in said and not stands_in(said) and not repeats_name(name, said)
    elif is_verb and _is_plain_password(text, name, value, end):
        is_secret = True
    else:
        is_secret = _may_be_made_up(value) and passes_for(name, value)
    if is_secret and is_cut:  # it goes on beyond what was read
        close = re.compile(r"""[.,;:)]?(?:[\s"'`”»]|$)""").search(text, end)
        end = close.start() if close else end
    return (start, end, name.kind) if is_secret else None


def _is_nothing_else(name: Name, value: str) -> bool:
    """Whether a word that is merely near a password's name can only be the password."""
    if "." in value or not any(map(str.isdigit, value)) or not passes_for(name, value):
        return False
    if any(sign in value[1:] for sign in "!#%"):
        return "!" in value or not value.islower()
    return name.sureness == SURE and is_wordless(value) and is_machine_made(value)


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
    """As in "hunter2 is the password" and "type hunter2 at the password prompt"."""
    attached, _, rest = text[name.end : name.end + 24].partition("\n")[0].lower().partition(" ")
    then = "" if attached else rest.partition(" ")[0].strip(".,")
    if then not in ("", "prompt", "it", "and") and not carries_on(name, then):
        return
    if name.sureness == FAINT or name.text.lower().endswith("auth"):
        return
    before = text[max(0, name.start - _LONGEST_BEFORE) : name.start].rpartition("\n")[2]
    words = before.rsplit(" ", 9)
    is_label = attached.startswith(")") and words[-1] == "("
    for at in range(len(words) - 3 + is_label, -1, -1):
        word, (link, *between) = words[at], words[at + 1 :]
        is_given = at > 0 and f" {words[at - 1].lower()} " in _GIVING
        if link in ("is", "was", "as", "<-", "(") or (is_given and link in ("for", "at", "when")):
            # Only "when" opens a clause of its own: "when it asks for the password".
            if link != "when" and (len(between) > 5 or (between[1:] and between[0] not in _OWNED)):
                return
            if not name.text.islower() and between == [""]:  # as in "import A as B"
                return
            value = word.strip(WRAPPING + "*")
            if _may_be_made_up(value) and passes_for(name, value):
                start = name.start - len(" ".join(words[at:])) + word.index(value)
                yield start, start + len(value), name.kind
            return


def logins(text: str, lowered: str) -> Iterator[Span]:
    """A user and a password as a pair: "the login is admin / hunter2"."""
    for word in ("login", "log in", "sign in", "credentials", "creds", "/password"):
        at = 0
        while (at := lowered.find(word, at) + 1) > 0:
            line = lowered[at : at + 120].partition("\n")[0]
            after = line[len(word) - 1 :]
            is_pair = "/" in after or ":" in after[1:] or " with " in after
            if (
                is_pair
                and after.startswith((" ", ":"))
                and (pair := re.compile(_LOGIN).match(text, at - 1 + (word[0] == "/")))
            ):
                value = pair[1].rstrip(".,;)")
                name = Name(text, at - 1, at - 1 + len(word), True, LIKELY)
                is_name = value.islower() and "-" in value
                if not is_name and "." not in value and passes_for(name, value):
                    yield pair.start(1), pair.start(1) + len(value), "password"
