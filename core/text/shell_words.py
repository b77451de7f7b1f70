"""Every command that a shell would run for a script, with what is only text left out. Pure.

`shell` reads the gist of a short line and keeps its quoted words. This reads all of any script,
and knows where quotes, comments and here-documents end.
"""

from __future__ import annotations

import re

#: Stands for a quoted stretch. No guard's pattern can hold it, so only a wildcard passes over it.
QUOTED = "\0"

_DEEPEST = 20
_PLAIN = re.compile(r"""[^\s;&|()<>'"`\\$]+""")
_IN_QUOTES = re.compile(r'[^"`\\$]+')
_REDIRECTION = re.compile(r"<<<|<<-?|&>>?|[<>][<>&|]?")


def commands_in(script: str, *, powershell: bool = False) -> list[list[str]]:
    """The words of each simple command, without its redirections."""
    return _Reader(script, "`" if powershell else "\\").commands("", 0)


class _Reader:
    def __init__(self, script: str, escape: str) -> None:
        self._text, self._escape, self._at = script.replace("\r\n", "\n"), escape, 0
        #: The last lines of the here-documents that begin after this line.
        self._endings: list[str] = []
        #: The latest word without its quotation marks.
        self._bare = ""

    def commands(self, closing: str, depth: int) -> list[list[str]]:
        text, inner = self._text, list[list[str]]()
        found: list[list[str]] = [[]]
        if depth > _DEEPEST:
            self._at = len(text)
        while self._at < len(text):
            char = text[self._at]
            if char == closing:
                self._at += 1
                break
            if char == "#":
                self._skip_to("\n")
            elif redirection := _REDIRECTION.match(text, self._at):
                self._redirect(redirection, closing, depth, inner)
            elif char == "(":
                inner += self._bracketed(depth)
                found.append([])
            elif char.isspace() or char in ";&|)":
                self._at += 1
                found += [[]] if char in "\n;&|)" else []
                while char == "\n" and self._endings:
                    self._skip_document(self._endings.pop(0))
            elif word := self._word(closing, depth, inner):
                is_stream = word.isdecimal() and text.startswith(("<", ">"), self._at)
                found[-1] += [] if is_stream else [word if found[-1] else self._program(word)]
        return [*filter(None, found), *inner]

    def _program(self, word: str) -> str:
        """A program's path may need quotes, and is still the program."""
        name = self._bare.replace("\\", "/").rpartition("/")[2]
        return self._bare if QUOTED in word and name and not set(" =\n") & set(name) else word

    def _word(self, closing: str, depth: int, inner: list[list[str]]) -> str:
        text, parts, bare = self._text, [], []
        while self._at < len(text) and (char := text[start := self._at]) != closing:
            if plain := _PLAIN.match(text, start):
                part, self._at = plain[0], plain.end()
            elif char == self._escape:
                part, self._at = text[start + 1 : start + 2].strip("\n"), start + 2
            elif char in "'\"" or text.startswith("$'", start):
                self._skip_quoted(depth)
                parts.append(QUOTED)
                bare.append(text[start + 1 : self._at - 1])
                continue
            elif char in "$`\\":
                part = self._expansion(depth, inner)
            elif char == "(" and parts and parts[-1].endswith("="):  # an array
                self._bracketed(depth)
                part = QUOTED
            else:
                break
            parts.append(part)
            bare.append(part)
        self._bare = "".join(bare)
        return "".join(parts)

    def _expansion(self, depth: int, inner: list[list[str]]) -> str:
        text, start = self._text, self._at
        self._at += 1
        if text[start] == "`":
            inner += self.commands("`", depth + 1)
        elif text.startswith("$(", start):
            inner += self._bracketed(depth)
        elif text.startswith("${", start):
            self._skip_to("}")
            self._at += 1
        else:
            return text[start]
        return QUOTED

    def _bracketed(self, depth: int) -> list[list[str]]:
        is_arithmetic, endings = self._text.startswith("((", self._at), len(self._endings)
        self._at += 1
        found = self.commands(")", depth + 1)
        if is_arithmetic:  # where << is a shift
            del self._endings[endings:]
        return found

    def _skip_quoted(self, depth: int) -> None:
        text, opening = self._text, self._text[self._at]
        self._at += 2 if opening == "$" else 1
        if opening == "'":
            self._skip_to("'")
        closing = '"' if opening == '"' else "'"
        while self._at < len(text) and (char := text[self._at]) != closing:
            if char == self._escape:
                self._at += 2
            elif opening == "$":
                self._at += 1
            elif plain := _IN_QUOTES.match(text, self._at):
                self._at = plain.end()
            else:  # a substitution has quotes of its own
                self._expansion(depth, [])
        self._at += 1

    def _redirect(
        self, sign: re.Match[str], closing: str, depth: int, inner: list[list[str]]
    ) -> None:
        self._at = sign.end()
        while self._text.startswith((" ", "\t"), self._at):
            self._at += 1
        if self._word(closing, depth, inner) and sign[0] in ("<<", "<<-"):
            self._endings.append(self._bare)

    def _skip_document(self, ending: str) -> None:
        while (start := self._at) < len(self._text):
            self._skip_to("\n")
            self._at += 1
            if self._text[start : self._at].strip("\t\n") == ending:
                return

    def _skip_to(self, char: str) -> None:
        found = self._text.find(char, self._at)
        self._at = len(self._text) if found < 0 else found
