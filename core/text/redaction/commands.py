"""Passwords on a command line. A short flag means one only to certain programs."""

from __future__ import annotations

import re

from .names import SURE, Name
from .spans import Span
from .values import is_machine_made, passes_for, stands_in

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

_REGISTRIES = "docker|podman|nerdctl|buildah|skopeo|oras|acr|registry"
#: Substrings of which the lowered text must hold one; the programs; their flags; what parts
#: a flag from its value; and what comes before the password in that value.
_FLAGS = (
    ("curl", "curl", "-u -U --user --proxy-user", "[ =]?", "[^:]*:"),
    ("http |https |xh ", "https?|xh", "-a --auth", "[ =]", "[^:]*:"),
    (
        "mysql|mariadb",
        "(?:mysql|mariadb)[a-z-]{0,8}",
        "-p",
        r"(?!(?:ath|rint0?|erm|rune|ort)\b)(?=\S{4})",
        "",
    ),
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
    ("unlock-keychain", "unlock-keychain", "-p", " ", ""),
    ("gh secret|keyvault", "(?:gh|keyvault) secret set", "-b --body --value", "[ =]", ""),
    ("nuget", "nuget push", "-k", " ", ""),
    ("secretsmanager", "secretsmanager", "--secret-string", "[ =](?!.?[{])", ""),
)
_ALL_FLAGS = tuple({flag for row in _FLAGS for flag in row[2].split()})
#: The flags that curl lets stand before "u" in one word, as in `-fsSLu`.
_JOINED = "fksSLiv"
# Programs are named as words, or by their path in a `bin` folder.
_PROGRAM = r"(?:(?<![\w./-])|(?<=bin/))(?:{})(?:\.exe)?(?= )"
_WORD = r"""(?:[^\s"'`|;&\\]|\\[^\s]|"[^"]{0,2000}"|'[^']{0,2000}')++"""
_GAP = r"(?:[ \t]|[\\^`]\r?\n)++"
_VALUE = r"""("[^"\n]{1,4096}"|'[^'\n]{1,4096}'|[^\s"'`|;-][^\s"'`]*)"""
#: With -b, htpasswd takes a user and a password: after a file, unless there is -n too.
_BATCH = r"-(?=\w{0,6}b)(?:\w{0,6}n\w{0,6}|\w{1,7} \S{1,256})"
#: A command that reads a secret from its standard input.
_READERS = "-stdin|with-token|secret put|secret set|secret create|secrets | env add"
_READS_ONE = (
    r"(?:--password-stdin|--with-token|\bsecrets? (?:put|set|create|versions add) | env add )"
)
#: Substrings as above, and a pattern for a password that is given by its place.
_PLACED = (
    ("vault login ", r"vault login ([\w.][\w.-]{15,}+)(?![=@:/])"),
    ("sshpass", rf"sshpass -p ?{_VALUE}"),
    ("htpasswd", rf"htpasswd {_BATCH} \S{{1,64}} {_VALUE}"),
    (_READERS, rf"(?:echo|printf)(?: -n)? {_VALUE} ?\| ?[^\n|;&]{{0,200}}?{_READS_ONE}"),
    ("<<<", rf"{_READS_ONE}[^\n|;&<]{{0,200}}<<< ?{_VALUE}"),
    ("sudo -s", rf"echo {_VALUE} ?\| ?sudo -S"),
    ("chpasswd", r"""echo ["']?[\w.-]{1,64}:([^\s"'|]{1,256})["']? ?\| ?(?:sudo )?chpasswd"""),
)  # fmt: skip
#: Substrings of which the lowered text must hold one, and a command that takes a secret in some
#: place or other: whichever argument looks like one. People choose those of the second table.
_TAKING_KEYS = (
    (" login ", "(?:vault|bao|cargo|wandb) login"),
    (" unseal ", "(?:operator|vault) unseal"),
    ("secrets set|create secret", r"secrets set|create secret generic \S+"),
    ("-token.|-oauth.", r"config(?: --?\w+)?(?= \w+-(?:token|oauth)\.)"),
    ("doctl |vercel |codecov |influx ", r"(?:doctl|vercel|codecov|influx)(?: [a-z]+){0,3}(?= -t )"),
    ("glab |cloudflared ", "glab auth login(?= -t )|cloudflared service install"),
    ("sonar.login", r"sonar-scanner(?= -Dsonar\.login=)"),
)
_TAKING_PASSWORDS = (
    ("http-basic.", r"config(?: --?\w+)? http-basic\.\S+ \S+"),
    ("bundle config", r"bundle config(?: set)?(?: --\w+)? \w+\.\S+"),
    ("set --secret", r"config set --secret \S+"),
    ("mc alias set", r"mc alias set \S+ \S+ \S+"),
    ("wpa_passphrase", r"wpa_passphrase \S+"),
    ("-cli ", r"(?:redis|valkey)-cli (?i:auth)"),
)
#: After one of these words, a flag may belong to another program that the sentence names.
_MOVING_ON = (
    " and then or so but with without is are in to for before after run runs use uses using via"
    " go docker kubectl git make mvn gcc pytest npm cargo terraform mkdir grep tar ls cp ssh "
)
#: A cookie, and a key that is given as the user.
_CURL_KEY = r"""(?:-b|--cookie) ["']?[\w.-]{1,64}=([^\s"';]+)|-u ["']?([\w+/=-]{16,}):(?![\w$])"""
_ANY_PASSWORD = Name("", 0, 0, is_password=True, sureness=SURE)


def find(text: str, lowered: str) -> Iterator[Span]:
    options = {rest[:20] for rest in text.split(" -")[1:]}
    spellings = {f"-{each}" for option in options for each in (option, option.lstrip(_JOINED))}
    if given := [option for option in spellings if option.startswith(_ALL_FLAGS)]:
        yield from _after_flags(text, lowered, given)
    for is_password, table in ((False, _TAKING_KEYS), (True, _TAKING_PASSWORDS)):
        for needles, command in table:
            if any(map(lowered.__contains__, needles.split("|"))):
                yield from _among_arguments(text, command, Name("", 0, 0, is_password, SURE))
    for needles, pattern in _PLACED:
        if any(map(lowered.__contains__, needles.split("|"))):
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
            for word, is_its_own in _arguments(text, program):
                value = re.compile(f"(?:{flag}){gap}{_VALUE}").match(text, word.start())
                for start, end, kind in _password(value, lead) if value else ():
                    if is_its_own or passes_for(_ANY_PASSWORD, text[start:end]):
                        yield start, end, kind


def _among_arguments(text: str, command: str, name: Name) -> Iterator[Span]:
    for word, is_its_own in _arguments(text, command):
        # It may be the value in "--flag=NAME=value" or in "user:password".
        found = re.fullmatch(
            r"""["']?(?:[\w.-]+[=:](?=[^=/])){0,2}["']?(.+?)["']?[.,)]?""", word[0]
        )
        if found and is_its_own and passes_for(name, found[1]):
            yield word.start() + found.start(1), word.start() + found.end(1), name.kind


def _arguments(text: str, program: str) -> Iterator[tuple[re.Match[str], bool]]:
    """Each argument up to the command's end, and whether it is surely this program's."""
    named = list(re.finditer(_PROGRAM.format(program), text))
    for one, following in zip(named, [*named[1:], None], strict=False):
        position, limit = one.end(), following.start() if following else len(text)
        # After a flag, or as a host or a target, the program's name is only another's argument.
        before = text[max(0, one.start() - 24) : one.start()]
        is_its_own, last = not re.search(r"(?: --?[a-z]{2}\w*|\bssh|\bmake) \Z", before), ""
        while gap := re.compile(_GAP).match(text, position, limit):
            if not (word := re.compile(_WORD).match(text, gap.end(), limit)):
                break
            yield word, is_its_own
            is_its_own = is_its_own and (last.startswith("-") or f" {word[0]} " not in _MOVING_ON)
            position, last = word.end(), word[0]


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
