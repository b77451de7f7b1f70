"""Secrets that a name gives away: assignments, headers, flags and "the password is ..."."""

from __future__ import annotations

import re

from core.text.redaction.values import is_code, looks_random, stands_in

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from core.text.redaction.shapes import Span

# How the names end. People choose passwords, so any value may be one; the rest are made up by
# machines, and a plain word beside such a name is usually code.
_PASSWORDS = ("password", "passwd", "passphrase", "pass", "pwd", "_pw")
_OTHERS = ("secret", "token", "key", "key_base", "credential", "credentials", "auth")
_KEY_OWNERS = (
    "api", "access", "secret", "private", "signing", "encryption", "master", "account", "license",
    "auth", "app", "client", "service", "role", "subscription", "hmac", "jwt", "admin", "deploy",
)  # fmt: skip
_PLAIN_KEYS = ("cache", "primary", "foreign", "sort", "partition", "public", "idempotency", "pub")
_PLAIN_TOKENS = ("page", "next", "continuation", "idempotency", "cancellation", "eos", "bos", "pad")
_LOOKUPS = ("os.", "process.", "env", "getenv", "config", "settings.", "secrets.", "self.")
_NAME_CHARACTERS = "abcdefghijklmnopqrstuvwxyz0123456789_-."

_LINK_STARTS = tuple(" \t\\\"'`*:=>")
_LINK = (
    r"""(?:\\?["'`]\]?|\*\*)?(?:: ?(?:str|string) ?(?==))?"""
    r"""[ \t]{0,40}(:=|=>|=(?!=)|:(?![:/]))(?:\*\*(?= ))?[ \t]{0,40}"""
    r"|(>)(?=[^<\n]{1,256}</)"
    r"|((?: (?:for|of|to|on)(?: [\w.@-]{1,40}){1,4}?)? (?:is|was|to)(?: now)?):? | "
)
# Bounded, since every name in a long run of text is tried; a secret's own end is found later.
_VALUE = r"""(\\?["'`])((?:(?!\1)(?:\\.|[^\n])){1,256})|[^\s"'`]{1,256}"""
_BARE_END = r"""[\s"'`]|[&;,](?=[\w -]{1,40}=)|</|\\n|$"""


def find(text: str, lowered: str) -> Iterator[Span]:
    for word in _PASSWORDS + _OTHERS:
        end = 0
        while (start := lowered.find(word, end)) >= 0:
            end = start + len(word)
            before, after = lowered[max(0, start - 64) : start], text[end : end + 96]
            if not after.startswith(_LINK_STARTS):
                continue
            name = text[start - len(before) + len(before.rstrip(_NAME_CHARACTERS)) : end]
            if (
                _is_telling(word, name, before)
                and (name.startswith("--") or _may_have_value(after, word in _PASSWORDS))
                and (span := _secret(text, end, name, word))
            ):
                yield span
                end = span[1]


def _may_have_value(after: str, is_password: bool) -> bool:
    """A test without patterns that most mentions in prose fail."""
    rest = after.lstrip("\\\"'`]* \t")
    words = after.split(None, 7)[:7]
    if rest.startswith(":") and not is_password:
        value, *more = rest[1:].split(None, 2) or [""]
        return not (value.isalpha() and value.islower()) or more[:1] == ["="] or len(value) > 15
    if rest.startswith(("=", ":", ">")):
        return True
    if not words or words[0] not in ("is", "is:", "was", "to", "for", "of", "on"):
        words = words[:1]
    if any(len(word) > 15 for word in words):
        return True
    return is_password and (
        (words[:1] == ["is"] and "".join(words[1:2]).istitle())
        or not all(word.rstrip(".,:;)").isalpha() for word in words)
    )


def _is_telling(word: str, name: str, before: str) -> bool:
    owner = before.rstrip("_-. ")
    joined = before.endswith(("_", "-", "."))
    if word == "key":
        variable = joined and name.isupper() and not owner.endswith(_PLAIN_KEYS)
        return variable or owner.endswith(_KEY_OWNERS)
    if word == "token":
        return not owner.endswith(_PLAIN_TOKENS)
    if word == "pass":  # not "bypass" or "first pass"
        return name.endswith(("_PASS", "Pass", "--pass")) or owner.endswith(("db", "smtp", "admin"))
    return name not in ("PWD", "OLDPWD", "NOPASSWD") and not before.endswith("/")


def _secret(text: str, position: int, name: str, word: str) -> Span | None:
    link = re.compile(_LINK).match(text, position)
    found = link and re.compile(_VALUE).match(text, link.end())
    if not link or not found:
        return None
    quote = found[1]
    start, limit = found.span(2 if quote else 0)
    value = text[start:limit] if quote else _bare(text[start:limit])
    if quote and value.startswith((")", ", ", " ", ";")):  # it closes a prompt: ask("Password: ")
        return None
    is_password = word in _PASSWORDS
    if link[1] or link[2] or name.startswith("--"):
        after = text[start + len(value) : start + len(value) + 2]
        secret = _is_assigned_secret(name, link[0], value, bool(quote), after, is_password)
    else:
        secret = _is_spoken_secret(name, value, quote, bool(link[3]), is_password)
    # A shell has no expressions but those that start with "$".
    in_shell = name.isupper() and link[0] == "=" and not value.startswith(_LOOKUPS)
    if not secret or stands_in(value) or (not quote and not in_shell and is_code(value)):
        return None
    end = start + len(value)
    if limit - start >= 256 and limit - end < 8:
        close = re.compile(rf"{re.escape(quote)}|\n|$" if quote else _BARE_END).search(text, end)
        end += len(text[end : close.start() if close else end].rstrip(".,;:)}]"))
    return start, end, "password" if is_password else "credential"


def _bare(run: str) -> str:
    """An unquoted value, without what follows it in a URL, a list or a sentence."""
    return re.split(_BARE_END, run, maxsplit=1)[0].rstrip(".,;:)}]")


def _is_assigned_secret(
    name: str, link: str, value: str, quoted: bool, after: str, is_password: bool
) -> bool:
    variable = name.isupper() and link == "="
    if looks_random(value, 4 if is_password else 6 if variable else 8):
        return True
    if not is_password:
        lowered = name.lower()
        if lowered.endswith("secret") or ("secret" in lowered and lowered.endswith("key")):
            return (variable or quoted) and len(value) >= 6 and (variable or " " not in value)
        return (variable or quoted or link == "=") and len(value) >= 16 and value.isalpha()
    if quoted or variable or link == ">":
        return True
    if re.search(r"(?i)(?:^|_)(?:pass|pw|secret)|(?-i:[a-z](?:Pass|Pw|Secret))", value):
        return False  # a variable that holds the password
    if "." in name and link == " = ":  # an attribute, set from a variable
        return False
    if link == "=":
        return not after.startswith((",", ")"))
    # A lone word that ends its line is a setting; with more words after it, it is prose.
    return len(value) >= 4 and (value.isdigit() or after == " -" or after[:1] in ("", "\n", "\r"))


def _is_spoken_secret(
    name: str, value: str, quote: str | None, has_verb: bool, is_password: bool
) -> bool:
    if "/" in value and "." in value:  # the file it is kept in
        return False
    if not has_verb and "=" in value.rstrip("="):  # the next assignment on the line
        return False
    if not is_password:
        # With no verb, what follows "token" is as often its name or id as its value.
        return looks_random(value, 16) and (has_verb or "-" not in value)
    if quote in ("'", '"') and " " not in value and (has_verb or name.isupper()):
        return True
    worded = value.count("-") >= 3 or (len(value) >= 6 and value.istitle())
    return looks_random(value, 6) or (has_verb and worded)
