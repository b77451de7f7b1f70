"""`reflect`: lessons from sessions, as read by their own model or a chosen one."""

from __future__ import annotations

import os
import sys
from collections.abc import Iterator

import click

from core import hosts
from core.learn.reflection import running
from core.learn.reflection.answers import Outcome, apply
from core.learn.reflection.requests import waiting
from core.model.errors import BackstoryError, BadInput, Unreadable
from core.project import decoding, sessions
from core.recall.details import row
from core.store.workspace import Workspace
from core.text.wording import count
from scripts.cli import output
from scripts.cli.options import command

_LARGEST = 20_000_000


@command()
@click.option("--dry-run", is_flag=True, help="Print the exact requests, and send nothing.")
@click.option(
    "--apply", "answers", metavar="FILE", help='Take answers made elsewhere; "-" is stdin.'
)
@click.option("--by-itself", is_flag=True, help="Run as hooks start it: silent, and due work only.")
@click.option("--carry", metavar="HOST", hidden=True)
@click.option("--session", metavar="ID", hidden=True)
def reflect(
    ws: Workspace,
    dry_run: bool,
    answers: str | None,
    by_itself: bool,
    carry: str | None,
    session: str | None,
) -> None:
    """Have a model that you choose draw lessons from ended sessions."""
    if dry_run + by_itself + (answers is not None) + (carry is not None) > 1:
        raise BadInput("Give only one of --dry-run, --apply, --by-itself and --carry.")
    if carry is not None:
        _carry(ws, carry, session)
    elif by_itself:
        running.run_by_itself(ws)
    elif dry_run:
        requests = waiting(ws)
        blocks = [f"--- {each['id']}\n{each['system']}\n\n{each['prompt']}" for each in requests]
        summary = f"{count(len(requests), 'request')} waiting. Nothing was sent."
        output.show({"requests": requests}, [*blocks, summary])
    elif answers is None:
        _show(running.run(ws), must_all_work=True)
    else:
        _show(apply(ws, _read(answers)), must_all_work=False)


def _carry(ws: Workspace, name: str, session: str | None) -> None:
    """A host's carrier starts this, and reads the requests that it prints."""
    if not (session and (host := hosts.named(name))):
        raise BadInput("--carry needs a host's name, and --session.")
    if not sessions.is_off(os.environ):
        running.carry_for(ws, host.name, session, sys.stdout.buffer)


def _read(path: str) -> str:
    try:
        if path != "-":
            return decoding.read_text(path, limit=_LARGEST).text
        if len(raw := decoding.read_just_past(sys.stdin.buffer.read, _LARGEST)) > _LARGEST:
            raise Unreadable(f"it is over the limit of {_LARGEST:,} bytes")
        return decoding.plain_text(raw).text
    except Unreadable as error:
        name = "Standard input" if path == "-" else path
        raise BadInput(f"{name} gave no answers: {error}.") from None


def _show(outcome: Outcome, *, must_all_work: bool) -> None:
    output.show(outcome.as_json(), _lines(outcome))
    if outcome.problems and (must_all_work or not outcome.answered):
        more = len(outcome.problems) - 1
        rest = f" There {'was' if more == 1 else 'were'} {more:,} more." if more else ""
        raise BackstoryError(f"{outcome.problems[0]}{rest} Nothing is lost.")
    output.warn(*outcome.problems)


def _lines(outcome: Outcome) -> Iterator[str]:
    if outcome.answered:
        yield (
            f"Kept {count(len(outcome.lessons), 'lesson')} from "
            f"{count(outcome.answered, 'answer')}, in place of "
            f"{count(len(outcome.replaced), 'captured item')}."
        )
    for entry in outcome.lessons:
        yield f"  {row(entry)}"
        yield f'    from "{entry.record.quote}"'
    if outcome.dropped:
        reasons = "; ".join(f"{number:,} {reason}" for reason, number in outcome.dropped.items())
        yield f"Dropped {count(outcome.dropped.total(), 'lesson')}: {reasons}."
    if outcome.waiting:
        yield f"{count(outcome.waiting, 'request')} still waiting."
    elif not outcome.answered:
        yield "No ended session is waiting."
