"""Guards worth setting: for a rule that names a command, and for a command that keeps failing."""

from __future__ import annotations

import re
import shlex
from collections.abc import Iterable, Iterator, Sequence
from typing import TYPE_CHECKING, Any

from ..learn.objections import stops_wanted_work
from ..model.entries import Entry
from ..model.errors import BadInput
from ..model.guards import checked_patterns
from ..model.records import LASTING_KINDS, Kind, Status
from ..model.times import DAY
from ..model.value import Value
from ..share.scopes import outer
from ..store import entries, guards, lessons, lookup
from ..store.guards import Failing
from ..text.calls import CommandLine
from ..text.sentences import vocabulary
from ..text.shell import is_path
from .in_force import in_force

if TYPE_CHECKING:
    from ..store.workspace import Workspace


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

#: Sessions in which a command must have failed, and how lately the last of them.
SEVERAL, _LATELY = 2, 30 * DAY
_MOST_RULES = 500
_LIVE = (Status.CURRENT, Status.PROPOSED)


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


class Suggestion(Value):
    patterns: tuple[str, ...]
    why: str
    text: str  #: what a refusal would give as its reason
    entry: Entry | None = None  #: the record of that text, if there is one yet

    @property
    def command(self) -> str:
        """The one command that takes it."""
        if self.entry:
            options = ["--"] if any(each.startswith("-") for each in self.patterns) else []
            return shlex.join(["backstory", "guard", self.entry.short_id, *options, *self.patterns])
        options = [word for pattern in self.patterns for word in ("--guard", pattern)]
        return shlex.join(["backstory", "note", self.text, "--kind", Kind.GOTCHA, *options])

    @property
    def declining(self) -> str:
        """The command after which it is never suggested again."""
        return shlex.join(["backstory", "guard", f"--decline={self.patterns[0]}"])

    def as_json(self) -> dict[str, Any]:
        return {
            "id": self.entry.id if self.entry else None,
            "patterns": list(self.patterns),
            "why": self.why,
            "text": self.text,
            "command": self.command,
        }


def suggestions(ws: Workspace) -> list[Suggestion]:
    """None for a record whose guards a person has decided on, or for what is guarded already."""
    offered = _undecided(ws, (*_from_failures(ws), *_from_rules(ws)))
    if outer.has_personal(ws):
        with (own := outer.personal(ws)).spared():
            offered += _undecided(own, _from_rules(own))
    taken = [guard.pattern for entry in in_force(ws) for guard in entry.guards]
    found = []
    for each in (each for each in offered if each.patterns):
        is_taken = any(map(CommandLine(each.patterns[0].replace("*", "x")).matches, taken))
        if not (is_taken or any(guards.is_declined(ws.db, one) for one in each.patterns)):
            found.append(each)
            taken += each.patterns
    return found


def _undecided(ws: Workspace, offered: Iterable[Suggestion]) -> list[Suggestion]:
    decided = guards.of(ws.db, ws.view)
    return [each for each in offered if not (each.entry and each.entry.id in decided)]


def _from_rules(ws: Workspace) -> Iterator[Suggestion]:
    stored = entries.holding_any(ws.db, ws.view, _LIVE, LASTING_KINDS, SIGNS, _MOST_RULES)
    named = {seq: avoided_in(record.text) for seq, record, _ in stored if not record.is_lesson}
    for entry in lookup.to_entries(ws, (row for row in stored if named.get(row[0]))):
        if patterns := [p for p in named[entry.seq] if not stops_wanted_work(ws, p, entry)]:
            why = "it names a command to avoid"
            yield Suggestion(tuple(patterns), why, entry.record.text, entry)


def _from_failures(ws: Workspace) -> Iterator[Suggestion]:
    for failing in guards.failing(ws.db, ws.now() - _LATELY, SEVERAL):
        known = lessons.on_error(ws.db, ws.view, failing.signature)
        live = [row for row in known if row[2].status in _LIVE]
        if live or not any(state.status is Status.FORGOTTEN for _, _, state in known):
            yield _against(failing, next(iter(lookup.to_entries(ws, live[:1])), None))


def _against(failing: Failing, lesson: Entry | None) -> Suggestion:
    """Its patterns spare whatever the lesson saw working."""
    why = f"`{failing.command}` failed the same way in {failing.sessions} sessions"
    text = lesson.record.text if lesson else f'`{failing.command}` fails with "{failing.error}".'
    cure = lesson.record.lesson.cure if lesson and lesson.record.lesson else None
    cures = [cure] if cure else re.findall("`([^`]+)`", text)[1:]
    return Suggestion(tuple(patterns_for(failing.command.split(), cures)), why, text, lesson)
