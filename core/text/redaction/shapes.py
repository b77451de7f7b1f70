"""Secrets that the syntax around them gives away: in addresses, headers, SQL and code."""

from __future__ import annotations

import re

from .spans import Span
from .values import is_machine_made, looks_random, stands_in

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator


# A password may hold "@" or "/"; the host follows the last "@".
_URL = r"""://[^\s/:"'`]{0,128}:((?:(?!://)[^\s"`]){1,4096}?)@(?![^\s/@"'`,]{0,64}@)"""
#: What the same pattern finds in an address that has a port, and an "@" further on.
_PORT = r"(?:[^:]*\.[^:]*|localhost):\d{1,5}[/?#,]|[^:]*:\d{1,5}(?:[,/]|[?#].*=)"
_QUOTED = r"""["']([^"'\n]{1,256})["']"""
_USER = r"""["'][^"'\n]{0,128}["'], ?"""
_ARGUMENT = rf"""(?:{_QUOTED}|([^\s"'`/*-][^\s"'`]{{0,256}}))"""
#: Under a character that the text must hold, which is the quickest test: one or two substrings
#: that the lowered text must hold, and a pattern that captures a password.
_PASSWORDS = {
    "@": (("@tcp(", "", r"\w:([^\s:]{1,128})@tcp\("),),
    "5": ((":5432:", "", r"(?m)^[\w.*-]{1,256}:5432:[a-zA-Z_*][\w-]{0,64}:[\w.*-]{1,64}:(\S+)"),),
    "(": (
        ("auth=(", "", rf"""auth=\({_USER}{_QUOTED}\)"""),
        ("basicauth(", "", rf"""BasicAuth\({_USER}{_QUOTED}\)"""),
        ("credential(", "", rf"""Credential\({_USER}{_QUOTED}\)"""),
        (".login(", "", rf"""\.login\({_USER}{_QUOTED}\)"""),
        ("getconnection(", "", rf"""getConnection\([^,\n]{{1,256}}, ?{_USER}{_QUOTED}\)"""),
    ),
    "q": (
        ("sqlplus ", "", r"sqlplus (?:-\w ){0,3}\w{1,64}/([^\s@]{1,256})"),
        ("rabbitmqctl ", "", rf"rabbitmqctl (?:add_user|change_password) \S{{1,64}} {_ARGUMENT}"),
    ),
    "/": (("/add", "net user ", rf"net user \S{{1,64}} {_ARGUMENT} /add"),),
    "-": (("-securestring ", "", rf"(?i)ConvertTo-SecureString (?:-String )?{_QUOTED}"),),
    " ": (
        ("identified ", " by ", rf"(?i)identified (?:with \w{{1,40}} )?by {_QUOTED}"),
        ("machine ", "login ", r"machine \S{1,256}\s+login \S{1,256}\s+password (\S+)"),
    ),
}

#: The same for credentials in HTTP, which count only if they look made up.
_CREDENTIALS = (
    (" ", "bearer ", r"(?i)bearer +([\w.~+/=-]+)"),
    ("=", "cookie:", r"(?i)cookie: *[\w.-]{1,64}=([^\s\"'`;]+(?:; ?[\w.-]{1,64}=[^\s\"'`;]+)*)"),
    ("=", "sig=", r"[?&]sig=([\w%+/=-]+)"),
    ("=", "signature=", r"(?i)[?&-]signature=([\w%+/=-]+)"),
    ("?", "key=", r"[?&]key=([\w-]{20,})"),
)
_AUTHORIZATION = (
    r"""(?i)(?<![a-z])authorization\\?["']?\]? ?[:=,] {0,40}\\?["']?"""
    r"""(?:([a-z-]{3,20}) {1,40})?([\w.~+/=:-]+)"""
)
_DATA = r"(?m)^( *+)(?:data|stringData):\r?((?:\n\1 .*)+)"
_DATUM = r"""(?m)^ ++[\w.-]++: ["']?([^\s"'|>][^\s"']*+)["']?\r?$"""


def find(text: str, lowered: str) -> Iterator[Span]:
    if "@" in text and any("@" in word.partition("://")[2] for word in text.split()):
        yield from _in_addresses(text)
    for sign, patterns in _PASSWORDS.items():
        for needle, other, pattern in patterns if sign in text else ():
            if needle in lowered and other in lowered:
                yield from _passwords(re.finditer(pattern, text))
    for sign, needle, pattern in _CREDENTIALS:
        if sign in text and needle in lowered:
            yield from _made_up(pattern, text)
    if "z" in lowered and "authorization" in lowered:
        yield from _authorizations(text, lowered)
    if "kind: Secret" in text:
        yield from _in_manifests(text)


def _in_manifests(text: str) -> Iterator[Span]:
    """Each value of a Kubernetes Secret, whatever its name."""
    position = 0
    for document in text.split("\n---"):
        if re.search(r"(?m)^ *kind: Secret\s*$", document):
            for data in re.finditer(_DATA, document):
                start, end = (position + at for at in data.span(2))
                yield from _passwords(re.compile(_DATUM).finditer(text, start, end))
        position += len(document) + len("\n---")


def _passwords(matches: Iterator[re.Match[str]]) -> Iterator[Span]:
    for match in matches:
        if not stands_in(match[group := match.lastindex or 0]):
            yield *match.span(group), "password"


def _in_addresses(text: str) -> Iterator[Span]:
    found = re.finditer(_URL, text)
    yield from _passwords(match for match in found if not re.match(_PORT, match[0][3:]))
    yield from _made_up(r"https?://(\w{20,256})(?::x-oauth-basic)?@", text)


def _made_up(pattern: str, text: str) -> Iterator[Span]:
    for match in re.finditer(pattern, text):
        value = match[1].rstrip(".")
        if looks_random(value.replace(" ", ""), 8) and not stands_in(value):
            yield match.start(1), match.start(1) + len(value), "credential"


def _authorizations(text: str, lowered: str) -> Iterator[Span]:
    if any(f"authorization{sign}" in lowered for sign in (":", "=", " =", '"', "'", "\\")):
        for match in re.finditer(_AUTHORIZATION, text):
            scheme, value = (match[1] or "").lower(), match[2]
            if scheme in ("basic", "token", "apikey", "bot"):
                encoded = scheme == "basic" and not value[1:].islower() and not value.isupper()
                is_secret = encoded or looks_random(value, 8)
            else:
                is_secret = is_machine_made(value)
            if is_secret and not stands_in(value):
                yield *match.span(2), "credential"
