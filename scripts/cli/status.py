"""The command that shows on one screen how memory is doing.

In JSON the verdict is `working` (a hook ran in the last 7 days), `waiting`, `empty` (wired, with no
store yet), `unwired`, `failing` or `off`. But for the last, these are the dashboard's conditions.
"""

from __future__ import annotations

import os
from collections.abc import Iterator, Mapping

import click

from core.health.status import ProjectStatus, gather
from core.health.stoppages import stoppages
from core.model import times
from core.project import sessions
from core.recall.details import row
from core.store.workspace import Workspace
from core.text.wording import ago, count, cut
from scripts.cli import output, status_line
from scripts.cli.options import given, json_option, place_options, with_workspace
from scripts.hosts.checks import as_checks, check_hosts

_MARGIN = 10
_LEARNED = {
    "saved": "saved",
    "said": "noted from what you said",
    "lessons": "observed in the work",
    "imported": "imported",
}
_AWAITING = {
    "disputes": "disputed",
    "proposals": "proposed",
    "duplicates": "possibly repeated",
    "stale": "stale",
    "suggested_guards": "could have a guard",
    "could_be_personal": "could be personal",
}


@click.command()
@click.option("--line", is_flag=True, help="One line, for a host's status line.")
@json_option
@place_options
def status(line: bool) -> None:
    """See whether memory works, and what it holds, learned and gave."""
    if line:
        found = status_line.line(given("project"), given("home"))
        output.show(found, found["line"])
    else:
        with_workspace(_screen)()


def _screen(ws: Workspace) -> None:
    wiring = check_hosts(ws.project, try_out=False)
    found, stopped = gather(ws, as_checks(wiring)), stoppages(ws.project)
    verdict = _BY_CONDITION[found.condition]
    if verdict != "failing" and sessions.is_off(os.environ):
        verdict = "off"
    elif verdict == "waiting" and not found.has_store:
        verdict = "empty"
    sections = {
        "Stopped": stopped,
        "Wiring": [f"{each.message} {each.remedy or ''}".strip() for each in wiring]
        or ["none that init wrote"],
        "Hooks": _hooks(found),
        "Holds": _holds(found),
        "Learned": _learned(found),
        "Reading": _reading(found),
        "Gave": _gave(found),
        "Review": [
            f'{waiting}. Run "backstory review".'
            if (waiting := _listed(found.awaiting, _AWAITING))
            else "nothing awaits a decision"
        ],
    }
    lines = [
        f"{'' if number else title:<{_MARGIN}}{text}"
        for title, texts in sections.items()
        for number, text in enumerate(texts)
    ]
    shown = {"verdict": verdict, "stopped": stopped, "wiring": [vars(each) for each in wiring]}
    shown |= found.as_json()
    output.show(shown, [f"Backstory in {found.project}: {_VERDICTS[verdict]}", "", *lines])


_BY_CONDITION = {
    "working": "working",
    "impaired": "working",
    "failing": "failing",
    "quiet": "waiting",
    "ready": "waiting",
    "unconnected": "unwired",
}
_VERDICTS = {
    "working": "working.",
    "failing": 'something is wrong. Run "backstory doctor".',
    "off": "off for agents started from here, because BACKSTORY_OFF is set.",
    "waiting": "wired, but no hook has run lately. Start a new session of your agent.",
    "empty": "wired. Nothing is saved here yet, and until then hook runs are not logged.",
    "unwired": 'not wired. Run "backstory init".',
}


def _hooks(found: ProjectStatus) -> Iterator[str]:
    hooks = found.hooks
    if hooks.last_run:
        logged = count(hooks.runs, "run")
        yield f"last ran {ago(times.now() - hooks.last_run)}; {logged} logged in {found.days} days"
    else:
        yield "none has run here yet"
    if last := hooks.last_failure:
        failures = count(hooks.failures, "failure")
        yield f"{failures}; last {ago(times.now() - last.at)} ({last.event}): {last.error}"


def _holds(found: ProjectStatus) -> Iterator[str]:
    held = count(sum(found.by_kind.values()), "memory", "memories")
    yield f"{held}: {_listed(found.by_kind)}" if found.by_kind else "no saved memories yet"
    more = {"pinned": found.pinned, "guarded": found.guarded, **found.outside}
    more["episodes" if found.episodes > 1 else "episode"] = found.episodes
    yield "; ".join(filter(None, (_listed(more), f"{found.search} search")))


def _learned(found: ProjectStatus) -> Iterator[str]:
    yield f"in {found.days} days: {_listed(found.learned, _LEARNED) or 'nothing'}"
    for entry in found.latest_learned:
        yield cut(row(entry), 100 - _MARGIN)


def _reading(found: ProjectStatus) -> Iterator[str]:
    reading = found.reading
    who = {"host": "by the session's own model, where its host can ask it", "none": "off"}
    yield who.get(reading.reader, f"by {reading.reader}")
    if reading.calls or reading.reader != "none":
        tokens = f"{reading.input_tokens:,} tokens in and {reading.output_tokens:,} out"
        if reading.calls and not reading.input_tokens:
            tokens = "tokens not reported"
        yield (
            f"{count(reading.calls, 'call')} here, {tokens}; "
            f"today {reading.calls_today} of {reading.calls_a_day} calls in all projects"
        )


def _gave(found: ProjectStatus) -> Iterator[str]:
    counts = found.given_counts
    if not found.given:
        yield f"in {found.days} days: nothing"
        return
    stopped = f"; {count(counts['refusals'], 'attempt')} refused" if counts["refusals"] else ""
    yield (
        f"in {found.days} days: {count(counts['texts'], 'text')} to "
        f"{count(counts['sessions'], 'session')}, about {counts['tokens']:,} tokens{stopped}"
    )
    for each in found.latest_given:
        items = count(len(each.ids), "item")
        when = ago(times.now() - each.at)
        yield f"{when}, session {each.session[:8]}: {items} on {each.trigger[:50]}"
    yield '"backstory log" has the text.'


def _listed(counts: Mapping[str, int], words: Mapping[str, str] | None = None) -> str:
    return ", ".join(f"{n:,} {words[name] if words else name}" for name, n in counts.items() if n)
