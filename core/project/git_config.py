"""Git's configuration as git would read it, includes and their conditions too."""

from __future__ import annotations

import os
import re

from .files import read_small

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from .git import Checkout

_MAX_DEPTH = 10
_ESCAPES = {"n": "\n", "t": "\t", "b": "\b"}
_YES = ("1", "true", "yes", "on")
_GLOB = {"**/": "(?:.*/)?", "/**": "/.*", "*": "[^/]*", "?": "[^/]"}


def settings(checkout: Checkout) -> dict[str, str]:
    """The last value of each, by its dotted name. Only a subsection's case is kept."""
    return dict(_Reader(checkout).everything())


def in_file(path: str) -> Iterator[tuple[str, str]]:
    section = ""
    text = (read_small(path) or "").removeprefix("\ufeff")
    lines = iter(text.replace("\0", "").split("\n"))  # no path may hold that
    for line in map(str.strip, lines):
        rest = line
        if line.startswith("["):
            section, rest = _section(line)
        key, equals, value = rest.partition("=")
        if key.strip()[:1].isalpha():
            yield f"{section}.{key.strip().lower()}", _value(value, lines) if equals else "true"


def _section(line: str) -> tuple[str, str]:
    """The name in a header, and what follows it on the line."""
    header, _, rest = line[1:].partition("]")
    name, quote, _ = header.partition('"')
    if not quote:
        return header.strip().lower(), rest
    inner, characters = "", iter(line[len(name) + 2 :])
    for char in characters:
        if char == '"':
            break
        inner += next(characters, "") if char == "\\" else char
    return f"{name.strip().lower()}.{inner}", "".join(characters).partition("]")[2]


def _value(text: str, further_lines: Iterator[str]) -> str:
    if not any(char in text for char in '"\\#;'):
        return text.strip()
    value, kept, quoted = "", 0, False
    characters = iter(text)
    while (char := next(characters, "")) and (quoted or char not in "#;"):
        if char == '"':
            quoted = not quoted
        elif char != "\\":
            value += char if value or quoted else char.strip()
        elif escaped := next(characters, ""):
            value += _ESCAPES.get(escaped, escaped)
        else:
            characters = iter(next(further_lines, "").rstrip("\r"))
        if quoted or not char.isspace():
            kept = len(value)
    return value[:kept]


class _Reader:
    def __init__(self, checkout: Checkout, *, by_remote: bool = True) -> None:
        self._checkout, self._by_remote = checkout, by_remote
        self._remotes: list[str] | None = None

    def everything(self) -> Iterator[tuple[str, str]]:
        env, checkout = os.environ.get, self._checkout
        xdg = os.path.join(env("XDG_CONFIG_HOME") or _expanded("~/.config"), "git", "config")
        no_system = env("GIT_CONFIG_NOSYSTEM", "").lower() in _YES
        paths = [] if no_system else [env("GIT_CONFIG_SYSTEM", "/etc/gitconfig")]
        paths += [own] if (own := env("GIT_CONFIG_GLOBAL")) else [xdg, _expanded("~/.gitconfig")]
        paths.append(os.path.join(checkout.common_dir, "config"))
        per_worktree = False
        for path in paths:
            for name, value in self._follow(path):
                if name == "extensions.worktreeconfig":
                    per_worktree = value.lower() in _YES
                yield name, value
        if per_worktree:
            yield from self._follow(os.path.join(checkout.git_dir, "config.worktree"))
        count = env("GIT_CONFIG_COUNT", "")[:3]
        for n in range(int(count) if count.isdecimal() else 0):
            yield env(f"GIT_CONFIG_KEY_{n}", "").lower(), env(f"GIT_CONFIG_VALUE_{n}", "")

    def _follow(self, path: str, within: tuple[str, ...] = ()) -> Iterator[tuple[str, str]]:
        if path in within or len(within) > _MAX_DEPTH:
            return
        for name, value in in_file(path):
            yield name, value
            conditional = name.startswith("includeif.") and name.endswith(".path")
            if name == "include.path" or (conditional and self._holds(name[10:-5], path)):
                included = os.path.join(os.path.dirname(path), _expanded(value))
                yield from self._follow(included, (*within, path))

    def _holds(self, condition: str, source: str) -> bool:
        kind, _, pattern = condition.partition(":")
        if kind in ("gitdir", "gitdir/i"):
            git_dir = self._checkout.git_dir.replace(os.sep, "/")
            return _matches(_whole(pattern, source), git_dir, any_case=kind.endswith("/i"))
        if kind == "onbranch":
            branch = self._checkout.head().partition("ref: refs/heads/")[2]
            return bool(branch) and _matches(pattern + "**" * pattern.endswith("/"), branch)
        if condition.startswith("hasconfig:remote.*.url:") and self._by_remote:
            if self._remotes is None:  # they count wherever they stand, even in a later file
                found = _Reader(self._checkout, by_remote=False).everything()
                self._remotes = [url for name, url in found if is_remote(name)]
            return any(_matches(pattern.partition(":")[2], url) for url in self._remotes)
        return False


def is_remote(name: str) -> bool:
    return name.startswith("remote.") and name.endswith(".url")


def _expanded(path: str) -> str:
    """On Windows git goes by HOME where that is set, and Python does not."""
    home = os.environ.get("HOME")
    return home + path[1:] if home and path.startswith("~/") else os.path.expanduser(path)


def _whole(pattern: str, source: str) -> str:
    """A `gitdir` pattern for a whole real path. Git also tries the path as it was typed."""
    if pattern.startswith("./"):
        pattern = os.path.dirname(os.path.realpath(source)) + pattern[1:]
    pattern = _expanded(pattern).replace(os.sep, "/")
    pattern += "**" * pattern.endswith("/")
    if not os.path.isabs(pattern):
        return f"**/{pattern}"
    plain = re.split(r"[*?\[]", pattern)[0].rpartition("/")[0]
    return (plain and os.path.realpath(plain).replace(os.sep, "/")) + pattern[len(plain) :]


def _matches(pattern: str, text: str, *, any_case: bool = False) -> bool:
    """Stars stop at a slash, but for two that are a whole part of the path."""

    def translated(found: re.Match[str]) -> str:
        part = found[0]
        if len(part) > 2 and part[0] == "[":
            negated = part[1] in "!^"
            members = re.findall(r"(.)(?:-(.))?", part[1 + negated : -1])
            inner = "".join(f"{re.escape(low)}-{re.escape(high or low)}" for low, high in members)
            return f"[{'^/' * negated}{inner}]"
        return _GLOB.get(part if part.strip("*") else "*") or re.escape(part[-1])

    parts = r"(?<![^/])\*\*/|/\*\*$|\*+|\[[^\]]+\]|\\?."
    try:
        rule = ".*" if pattern == "**" else re.sub(parts, translated, pattern)
        return bool(re.fullmatch(rule, text, re.IGNORECASE if any_case else 0))
    except re.error:
        return False
