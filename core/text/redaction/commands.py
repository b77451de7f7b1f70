"""Passwords on a command line. A short flag means one only to certain programs."""

from __future__ import annotations

import re

from core.text.redaction.values import is_machine_made, stands_in

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from core.text.redaction.shapes import Span

_REGISTRIES = "docker|podman|nerdctl|buildah|skopeo|oras|acr|registry"
#: Substrings of which the lowered text must hold one; the programs; their flags; what parts
#: a flag from its value; and what comes before the password in that value.
_FLAGS = (
    ("curl", "curl", "-u -U --user --proxy-user", "[ =]?", "[^:]*:"),
    ("http |https |xh ", "https?|xh", "-a --auth", "[ =]", "[^:]*:"),
    ("mysql|mariadb", "(?:mysql|mariadb)[a-z-]{0,8}", "-p", r"(?!ath|rint|erm|rune)(?=\S{4})", ""),
    ("mongo", "mongo(?:sh|dump|restore|import|export|stat)?", "-p", " ", ""),
    ("cqlsh|cypher-shell|twine", "cqlsh|cypher-shell|twine", "-p", " ", ""),
    (" login ", f"(?:{_REGISTRIES}|az|oc|cf) login", "-p", " ", ""),
    ("-cli ", "(?:redis|valkey)-cli", "-a", " ", ""),
    ("sqlcmd|bcp |ipmitool", "sqlcmd|bcp|ipmitool", "-P", " ?", ""),
    ("mosquitto_|zip ", "mosquitto_[ps]ub|(?:un)?zip", "-P", " ", ""),
    ("7z|rar ", "7za?|(?:un)?rar", "-p", "", ""),
    ("ldap", "ldap(?:search|add|modify|delete|whoami|passwd)", "-w", " ", ""),
    ("smbclient|lftp", "smbclient|lftp", "-u -U --user", "[ =]?", "[^%,]*[%,]"),
    ("openssl", "openssl", "-passin -passout -password -pass", " ", "pass:"),
    ("openssl enc", "openssl enc", "-k", " ", ""),
    ("ssh-keygen", "ssh-keygen", "-N -P", " ", ""),
    ("-password ", "add-(?:generic|internet)-password", "-w", " ", ""),
    ("gh secret", "gh secret set", "-b --body", "[ =]", ""),
    ("secretsmanager", "secretsmanager", "--secret-string", "[ =](?!.?[{])", ""),
)
_ALL_FLAGS = tuple({flag for row in _FLAGS for flag in row[2].split()})
#: The flags that curl lets stand before "u" in one word, as in `-fsSLu`.
_JOINED = "fksSLiv"
# Programs are named as words, or by their path in a `bin` folder.
_PROGRAM = r"(?:(?<![\w./-])(?<!--name )|(?<=bin/))(?:{})(?:\.exe)?(?= )"
_WORD = r"""(?:[^\s"'`|;&\\]|\\[^\s]|"[^"]{0,2000}"|'[^']{0,2000}')++"""
_GAP = r"(?:[ \t]|[\\^`]\r?\n)++"
_VALUE = r"""("[^"\n]{1,4096}"|'[^'\n]{1,4096}'|[^\s"'`|;-][^\s"'`]*)"""
#: With -b, htpasswd takes a user and a password: after a file, unless there is -n too.
_BATCH = r"-(?=\w{0,6}b)(?:\w{0,6}n\w{0,6}|\w{1,7} \S{1,256})"
#: A substring, and a pattern for a password that is given by its place.
_PLACED = (
    ("sshpass", rf"sshpass -p ?{_VALUE}"),
    ("htpasswd", rf"htpasswd {_BATCH} \S{{1,64}} {_VALUE}"),
    ("-stdin", rf"(?:echo|printf)(?: -n)? {_VALUE} ?\| ?[^\n|]{{1,200}}--password-stdin"),
    ("sudo -s", rf"echo {_VALUE} ?\| ?sudo -S"),
    ("chpasswd", r"""echo ["']?[\w.-]{1,64}:([^\s"'|]{1,256})["']? ?\| ?(?:sudo )?chpasswd"""),
)  # fmt: skip
#: A cookie, and a key that is given as the user.
_CURL_KEY = r"""(?:-b|--cookie) ["']?[\w.-]{1,64}=([^\s"';]+)|-u ["']?([\w+/=-]{16,}):(?![\w$])"""


def find(text: str, lowered: str) -> Iterator[Span]:
    options = {rest[:20] for rest in text.split(" -")[1:]}
    spellings = {f"-{each}" for option in options for each in (option, option.lstrip(_JOINED))}
    if given := [option for option in spellings if option.startswith(_ALL_FLAGS)]:
        yield from _after_flags(text, lowered, given)
    for needle, pattern in _PLACED:
        if needle in lowered:
            for value in re.finditer(pattern, text):
                yield from _password(value, "")
    if "curl" in text and any(flag in text for flag in (" -b ", " --cookie ", " -u ")):
        for key in re.finditer(_CURL_KEY, text):
            group = key.lastindex or 0
            if is_machine_made(key[group]) and not stands_in(key[group]):
                yield *key.span(group), "credential"


def _after_flags(text: str, lowered: str, given: list[str]) -> Iterator[Span]:
    for needles, program, spellings, gap, lead in _FLAGS:
        flags = tuple(spellings.split())
        is_named = any(map(lowered.__contains__, needles.split("|")))
        if is_named and any(option.startswith(flags) for option in given):
            flag = "|".join(flags).replace("-u|", f"-[{_JOINED}]*u|", 1)
            for start in _arguments(text, program):
                if value := re.compile(f"(?:{flag}){gap}{_VALUE}").match(text, start):
                    yield from _password(value, lead)


def _arguments(text: str, program: str) -> Iterator[int]:
    """Where each argument starts, up to the end of the command or the next of this program."""
    named = list(re.finditer(_PROGRAM.format(program), text))
    for one, following in zip(named, [*named[1:], None], strict=False):
        position, limit = one.end(), following.start() if following else len(text)
        while gap := re.compile(_GAP).match(text, position, limit):
            yield gap.end()
            if not (word := re.compile(_WORD).match(text, gap.end(), limit)):
                break
            position = word.end()


def _password(match: re.Match[str], lead: str) -> Iterator[Span]:
    start, value = match.start(1), match[1]
    if value[0] in "\"'":
        start, value = start + 1, value[1:-1]
    else:
        value = value.rstrip(";,.)")
    if before := re.match(lead, value):
        start, value = start + before.end(), value[before.end() :]
        is_ports = re.fullmatch(r"[\d.]+(?::\d+)+(?:/\w+)?", value)
        if not is_ports and not stands_in(value):
            yield start, start + len(value), "password"
