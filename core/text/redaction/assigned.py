"""A secret that is assigned to its name: in code, settings, headers and long flags."""

from __future__ import annotations

import re

from .names import FAINT, SURE, Name
from .spans import Span
from .values import (
    is_code,
    is_machine_made,
    is_term,
    looks_random,
    narrow_part,
    passes_for,
    repeats_name,
    stands_in,
)

_LOOKUPS = ("os.", "process.", "env", "getenv", "config", "settings.", "secrets.", "self.")
_LINK = (
    r"""(?:\\?["'`]\]?|\*\*)?(?:(?:: ?&?[Ss]tr(?:ing)?\??| string|\[\d{0,4}\]) ?(?==))?"""
    r"""[ \t]{0,40}(?:[:?]=|=>|=(?!=)|:(?![:/])|\uff1a)(?:\*\*(?= ))?[ \t]{0,40}"""
    r"""|"?>(?=[^<\n]{1,256}</)| (?!-)"""
)
# Bounded, since every name in a long run of text is tried; a secret's own end is found later.
_VALUE = r"""(\\?["'`])((?:(?!\1)(?:\\.|[^\n])){1,256})|(?:[^\s"'`]|\b["'`](?=\w\w)){1,256}"""
_BARE_END = r"""\s|(?!\b.\w\w)["'`]|[&;,](?=[\w -]{1,40}=)|</|\\n|$"""


def find(text: str, name: Name) -> Span | None:
    link = re.compile(_LINK).match(text, name.end)
    found = link and re.compile(_VALUE).match(text, link.end())
    if not link or not found or (link[0] == " " and not _takes_a_value(text, name)):
        return None
    quote = found[1]
    start, limit = found.span(2 if quote else 0)
    value = text[start:limit] if quote else _bare(text[start:limit])
    if quote and value.startswith((")", ", ", " ", ";")):  # it closes a prompt: ask("Password: ")
        return None
    end = start + len(value)
    if not _is_secret(name, link[0], value, bool(quote), text[end : end + 2]) or stands_in(value):
        return None
    if quote and repeats_name(name, value):
        return None
    # A shell has no expressions but those that start with "$".
    in_shell = name.text.isupper() and link[0] == "=" and not value.startswith(_LOOKUPS)
    if not quote and not in_shell and is_code(value):
        return None
    if limit - start >= 256 and limit - end < 8:
        close = re.compile(rf"{re.escape(quote)}|\n|$" if quote else _BARE_END).search(text, end)
        end += len(text[end : close.start() if close else end].rstrip(".,;:)}]"))
    return start, end, name.kind


def _takes_a_value(text: str, name: Name) -> bool:
    """To PostgreSQL's programs, `--password` means "ask me"."""
    line = text[max(0, name.start - 120) : name.start].rpartition("\n")[2]
    return name.text.startswith("-") and "psql " not in line and "pg_" not in line


def _bare(run: str) -> str:
    """An unquoted value, without what follows it in a URL, a list or a sentence."""
    return narrow_part(re.split(_BARE_END, run, maxsplit=1)[0]).rstrip(".,;:)}]")


def _is_secret(name: Name, link: str, value: str, quoted: bool, after: str) -> bool:
    variable = name.text.isupper() and link == "="
    if name.sureness == FAINT or (name.is_password and name.sureness != SURE):
        return passes_for(name, value)
    if not name.is_password:
        return _is_credential(name, value, variable, variable or quoted, "=" in link, after)
    if quoted or variable or link == ">" or looks_random(value, 4):
        return True
    if re.search(r"(?i)(?:^|_)(?:pass|pw|secret)|(?-i:[a-z](?:Pass|Pw|Secret))", value):
        return False  # a variable that holds the password
    if "." in name.text and link == " = ":  # an attribute, set from a variable
        return False
    if link == "=":
        return not after.startswith((",", ")"))
    if len(value) < 4 or not value.isascii() or is_term(value):
        return False
    # A lone word that ends its line is a setting; with more words after it, it is prose.
    return value.isdigit() or after == " -" or after[:1] in ("", "\n", "\r")


def _is_credential(
    name: Name, value: str, variable: bool, literal: bool, equals: bool, after: str
) -> bool:
    lowered = name.text.lower()
    is_secret = lowered.endswith("secret") or ("secret" in lowered and name.sureness == SURE)
    if is_secret and literal and len(value) >= 6 and (variable or " " not in value):
        return True
    if not looks_random(value, 6 if variable or is_secret else 8) or not value.isascii():
        is_long_word = len(value) >= 16 and value.isascii() and value.isalpha()
        return is_long_word and (literal or equals) and name.sureness == SURE
    if name.sureness == SURE:  # unless it is the first of several words about the secret
        is_prose = after[:1] in (" ", ",") and not (literal or equals or name.text[0] == "-")
        return not is_prose or value.isalnum() or is_machine_made(value)
    if passes_for(name, value):
        return True
    is_setting = variable or is_secret or (lowered.endswith("token") and (literal or equals))
    return is_setting and value.rstrip("!").isalnum() and not name.text.endswith(("S", "s"))
