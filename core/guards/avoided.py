"""The commands that a rule forbids, as patterns for guards. Pure."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

from ..model.errors import BadInput
from ..model.guards import checked_patterns
from ..text.calls import CommandLine
from ..text.sentences import vocabulary
from ..text.shell import is_path

#: A text with none of these forbids nothing.
SIGNS = (
    "never", "not", "n't", "n’t", "dont", "avoid", "instead of", "rather than", "stop", "no ",
    "banned", "forbidden", "off limits",
)  # fmt: skip
_PROGRAMS = vocabulary(
    "npm npx yarn pnpm bun bunx deno pip pip3 pipx pipenv poetry conda uv pytest tox jest vitest"
    " mocha tsc eslint prettier ruff mypy flake8 pylint isort cargo rustc gradle mvn cmake dotnet"
    " rake composer docker-compose podman kubectl helm terraform pulumi gcloud psql mongosh"
    " redis-cli prisma alembic rm rsync scp sudo chmod chown curl wget apt apt-get brew pkill"
    " killall systemctl sed grep python3"
)
#: Also words, languages or whole subjects. Each is a command only when something shows it.
_AMBIGUOUS = vocabulary(
    "git gh make go find kill cat black next node python ruby java bundle rails docker aws az sh"
    " bash ssh mysql swift flutter vercel heroku"
)
_TASKS = vocabulary(
    "install i ci add remove uninstall update upgrade audit fix publish run test build dev start"
    " exec push pull commit merge rebase reset checkout clean stash restore tag apply destroy"
    " delete deploy migrate db compose up down system prune get freeze sync lock fmt format"
)
_BEFORE = re.compile(
    r"(?i)\b(?:never|not|dont|don['’]t|(?:should|must)n['’]t|avoid|stop|no|instead of"
    r"|rather than)((?:\s(?:ever|to|just|run|running|execute|use|using|call|calling|do|with|via"
    r"|pass|a|the|bare|plain|raw|more)){0,4})\s"
)
#: "Don't stop docker compose" and "never forget to run make" forbid no command.
_DOUBLED = re.compile(r"(?i)\b(?:never|not|dont|\w+n['’]t)(?: ever| to)? $")
#: What follows a command and narrows the rule to some of its uses, which no pattern can tell.
_NARROWED = re.compile(
    r"(?i),? (?:on|in|inside|for|from|to|into|against|with|without|when|while|if|unless|until"
    r"|before|after|during|except)\b(?! (?:(?:this|the|our|my|any) )?(?:repo|project|codebase))"
)
_AFTER = re.compile(r"`([^`]{1,200})`\s(?:is|are)\s(?:banned|forbidden|not allowed|off limits)")
_MARKED = re.compile(r"""([`"'])([^`"']{1,200})\1""")
_MOST, _READ = 4, 2_000


def avoided_in(rule: str) -> list[str]:
    text = " ".join(rule[:_READ].split())
    avoided = list(_named(text))
    marked = [found[2].split() for found in _MARKED.finditer(text)]
    advised = [" ".join(words) for words in marked if words not in avoided]
    # "Use --force-with-lease" spares that flag in a command that is forbidden with --force.
    flags = set(re.findall(r"(?<![\w-])--\w[\w-]*", text)).difference(*avoided)
    advised += (
        " ".join([*words[:-1], flag]) if words[1:] else f"any {flag}"
        for words in avoided
        for flag in flags
        if flag.startswith(words[-1])
    )
    patterns = (pattern for words in avoided for pattern in patterns_for(words, advised))
    return list(dict.fromkeys(patterns))[:_MOST]


def patterns_for(words: Sequence[str], spared: Sequence[str]) -> list[str]:
    """The widest patterns for a command that let each of the `spared` lines through."""
    command = " ".join(words)
    bounded = [f"{command} *", command]
    if command.startswith("-"):
        choices = [[f"* {command}*"], [f"* {each}" for each in bounded]]
    else:
        choices = [*([[f"{command.rstrip('*')}*"]] if len(words) > 1 else []), bounded, [command]]
    lines = list(map(CommandLine, spared))
    for patterns in choices:
        if not any(line.matches(pattern) for line in lines for pattern in patterns):
            try:
                return list(checked_patterns(patterns))
            except BadInput:
                break
    return []


def _named(text: str) -> Iterator[list[str]]:
    for found in _BEFORE.finditer(text):
        is_run, at = "run" in found[1].lower() or "execute" in found[1].lower(), found.end()
        listed, end = [], at
        while words := _command_at(text, at, is_run=is_run):
            listed.append(words)
            # As in "never use npm or yarn".
            written = _MARKED.match(text, at)
            end = written.end() if written else at + len(" ".join(words))
            if not (more := re.match(r",? n?or |/", text[end : end + 6])):
                break
            at = end + more.end()
        if not (_DOUBLED.search(text[: found.start()][-20:]) or _NARROWED.match(text, end)):
            yield from listed
    for found in _AFTER.finditer(text):
        yield from filter(None, [_command_at(text, found.start(), is_run=False)])


def _command_at(text: str, at: int, *, is_run: bool) -> list[str]:
    if marked := _MARKED.match(text, at):
        words = marked[2].split()
        program = "".join(words[:1])
        is_known = program in _PROGRAMS or program in _AMBIGUOUS or program.startswith(("./", "--"))
        has_flag = any(re.match(r"--?[a-z]", word) for word in words[1:])
        return words if is_known or is_run or has_flag else []
    words = []
    for written in text[at : at + 200].split():
        word = written if written == "." else written.rstrip(".,;:!)")
        if words and not (word in _TASKS or word.startswith(("-", "./")) or word == "."):
            break
        if word.strip("-"):
            words.append(word)
        if word != written or not word.strip("-"):
            break
    program = "".join(words[:1])
    is_shown = is_run or len(words) > 1
    is_script = is_run and is_path(program)
    is_known = program in _PROGRAMS or (program in _AMBIGUOUS and is_shown)
    return words if is_known or is_script or program.startswith("--") else []
