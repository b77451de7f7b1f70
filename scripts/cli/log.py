"""The command that shows what sessions were given."""

from __future__ import annotations

from collections.abc import Iterator

import click

from core.health.views import given
from core.health.views.given import RETENTION, Log, SessionLog
from core.model import dates
from core.store.workspace import Workspace
from core.text.wording import count
from scripts.cli import output
from scripts.cli.options import command

_IN_FULL = 5


@command()
@click.argument("session", required=False)
@click.option("--sessions", "only_list", is_flag=True, help="List the sessions, without the text.")
@click.option(
    "--limit",
    type=click.IntRange(0, 10**9),
    metavar="N",
    help=f"How many sessions; 0 is all. Default: {_IN_FULL}, or all with --sessions.",
)
def log(ws: Workspace, session: str | None, only_list: bool, limit: int | None) -> None:
    """Show the very text that sessions were given, when and why.

    SESSION is a session's id, or the start of one.
    """
    if session is None:
        found = given.latest(ws, (_IN_FULL if limit is None and not only_list else limit) or None)
    else:
        one = given.of_session(ws, session)
        found = Log((one,), expired=int(one.expired))
    lines = [
        line for each in found.sessions for line in ([_heading(each)] if only_list else _text(each))
    ]
    if session is None:
        lines += _footer(found)
    output.show(found.as_json(), lines)


def _heading(log: SessionLog) -> str:
    name = f"Session {log.session or '(unnamed)'}"
    if not log.deliveries:
        return name
    last, tokens = log.deliveries[-1], sum(each.tokens for each in log.deliveries)
    texts = count(len(log.deliveries), "text")
    return f"{name} ({last.host}): {texts}, about {tokens:,} tokens, last at {_when(last.at)}"


def _text(log: SessionLog) -> Iterator[str]:
    yield f"=== {_heading(log)}"
    if log.notice:
        yield log.notice
    for each in log.deliveries:
        yield f"--- {_when(each.at)}  {each.trigger}" + ("; purged since" if each.purged else "")
        yield each.text
    yield ""


def _footer(found: Log) -> Iterator[str]:
    if not found.sessions:
        yield 'No text that a session was given is on record. "backstory status" checks the wiring.'
    if found.has_more:
        yield "There are earlier sessions: --sessions lists them, and --limit 0 shows them all."
    if found.expired:
        yield f"Retention has run out for {count(found.expired, 'session')}. {RETENTION}"


def _when(moment: int) -> str:
    return f"{dates.to_datetime(moment).astimezone():%Y-%m-%d %H:%M:%S}"
