"""`review` at a terminal: one question at a time, each answered with one key."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial

import click

from core.guards import decisions
from core.guards.suggestions import Suggestion
from core.health.review import Review, pending
from core.lessons.reach import when_given
from core.model import times
from core.model.entries import Entry, Receipt
from core.model.errors import BadInput
from core.model.records import Action, Scope
from core.notes import moving, saving
from core.recall.details import row
from core.store.workspace import Workspace
from core.text.quoting import printable
from scripts.cli import output
from scripts.cli.edit import in_editor
from scripts.cli.keyboard import key_after
from scripts.cli.write import show_receipt

#: By key, a label and what it does.
Choices = dict[str, tuple[str, Callable[[], Receipt | None]]]

_SKIP = ("s", "n", " ", "\n", "\r")
_MOST_SIDES = 9


@dataclass(frozen=True)
class _Question:
    heading: str
    entries: Sequence[Entry]
    choices: Choices

    @property
    def name(self) -> tuple[str, ...]:
        return (self.heading, *(entry.id for entry in self.entries))


def walk(ws: Workspace, waiting: Review) -> None:
    """The queue is read again after each decision, since one can settle or raise others."""
    asked: set[tuple[str, ...]] = set()
    decided = 0
    while left := [each for each in _questions(ws, waiting) if each.name not in asked]:
        asked.add(left[0].name)
        key = _ask(left[0], f"{len(asked)} of {len(asked) + len(left) - 1}")
        if key == "q":
            break
        if key not in _SKIP:
            decided += 1
            waiting = pending(ws, offers=bool(waiting.offers))
    still = sum(1 for _ in _questions(ws, waiting))
    click.echo(f"\n{decided:,} decided, {still:,} still waiting.")


def background(entry: Entry) -> Iterator[str]:
    who = entry.record.provenance
    if entry.state.rivals:
        yield f"by {who.author or who.origin}" + (f" on {who.branch}" if who.branch else "")
    if entry.stale:
        yield entry.stale
    if entry.record.quote:
        yield f'a model\'s reading of "{entry.record.quote}"'
    if given := when_given(entry):
        how = "observed" if entry.record.is_lesson else "said"
        again = f", in {entry.needed} sessions by now" if entry.needed > 1 else ""
        yield f"{how} on {times.day(entry.record.valid_from)}{again}; given {given}"


def _ask(question: _Question, position: str) -> str:
    click.echo()
    click.secho(printable(f"{position}. {question.heading}"), bold=True)
    for number, entry in enumerate(question.entries, 1):
        side = f"{number}" if str(number) in question.choices else "vs" if number > 1 else ""
        click.echo(printable(f"{side:>3} {row(entry)}"))
        for line in background(entry):
            click.echo(printable(f"      {line}"))
    labels = {key: label for key, (label, _) in question.choices.items()}
    menu = "  ".join(
        f"[{key}] {label}" for key, label in (labels | {"s": "skip", "q": "quit"}).items()
    )
    while (key := key_after(f"{menu} > ")) not in (*_SKIP, "q"):
        if key in question.choices and _carried_out(question.choices[key][1]):
            break
    return key


def _carried_out(choice: Callable[[], Receipt | None]) -> bool:
    try:
        receipt = choice()
    except (BadInput, click.ClickException) as error:
        output.warn(str(error))
        return False
    if receipt is None:
        return True
    show_receipt(receipt)
    if receipt.action in (Action.REJECT, Action.FORGET):
        click.echo(f'"backstory restore {receipt.entry.short_id}" undoes that.')
    return receipt.action != "unchanged"


def _with_another_pattern(ws: Workspace, suggestion: Suggestion) -> Receipt:
    pattern = click.prompt("Pattern", default=suggestion.patterns[0])
    receipt = decisions.take(ws, replace(suggestion, patterns=(pattern,)))
    decisions.decline(ws, [each for each in suggestion.patterns if each != pattern])
    return receipt


def _questions(ws: Workspace, waiting: Review) -> Iterator[_Question]:
    def act(entry: Entry, action: Action) -> Callable[[], Receipt]:
        return partial(saving.act, ws, entry.id, action)

    def edit(entry: Entry) -> Choices:
        return {"e": ("edit", partial(in_editor, ws, entry))}

    choices: Choices
    for sides in waiting.disputes:
        numbered = enumerate(sides[:_MOST_SIDES], 1)
        choices = {str(n): (f"keep {n}", act(side, Action.ACCEPT)) for n, side in numbered}
        yield _Question("Disputed: which is true?", sides, choices)
    for entry, *opposed in waiting.proposed:
        choices = {"a": ("accept", act(entry, Action.ACCEPT))}
        choices |= {"r": ("reject", act(entry, Action.REJECT)), **edit(entry)}
        heading = "Proposed, in place of the other." if opposed else "Proposed."
        yield _Question(heading, [entry, *opposed], choices)
    for first, second in waiting.duplicates:
        choices = {
            "1": ("keep 1", partial(saving.supersede, ws, first.id, second.id)),
            "2": ("keep 2", partial(saving.supersede, ws, second.id, first.id)),
            "d": ("distinct: both hold", partial(saving.distinct, ws, first.id, second.id)),
        }
        yield _Question("These may repeat or contradict each other.", [first, second], choices)
    for entry in waiting.stale:
        choices = {"c": ("confirm", partial(saving.confirm, ws, entry.id)), **edit(entry)}
        choices["f"] = ("forget", act(entry, Action.FORGET))
        yield _Question("The code that it cites has changed. Does it still hold?", [entry], choices)
    for each in waiting.guards:
        choices = {"g": ("guard", partial(decisions.take, ws, each))}
        choices["e"] = ("edit", partial(_with_another_pattern, ws, each))
        choices["r"] = ("reject", partial(decisions.decline, ws, each.patterns))
        heading = f"Stop `{'`, `'.join(each.patterns)}` with a guard? Suggested as {each.why}."
        yield _Question(heading, [each.entry] if each.entry else [], choices)
    for offer in waiting.offers:
        move = partial(moving.move, ws, offer.entry.id, Scope.PERSONAL)
        heading = f"Taught in {offer.projects} projects. Does it hold in all of yours?"
        yield _Question(heading, [offer.entry], {"p": ("make it personal", move)})
