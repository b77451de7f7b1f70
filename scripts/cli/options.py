"""What every command shares: where the project is, `--json`, and its open workspace."""

from __future__ import annotations

import functools
import os
import sys
from collections.abc import Callable
from contextlib import closing
from typing import Any, TypeVar

import click

from core.model import dates, limits
from core.model.drafts import kind_named
from core.model.errors import BadInput
from core.model.records import Actor, Kind, Origin
from core.project.decoding import plain_text
from core.project.location import locate
from core.store.workspace import Workspace
from core.upkeep import schedule
from core.worker.catching_up import catch_up
from scripts.cli import output

F = TypeVar("F", bound=Callable[..., Any])

# No argument can hold a NUL, so one can mark an argument as text while click parses.
_TEXT_MARK = "\0"


def _keep(ctx: click.Context, param: click.Parameter, value: object) -> None:
    if value:
        ctx.meta[f"backstory.{param.name}"] = value


def _kept_option(name: str, **settings: Any) -> Callable[[F], F]:
    return click.option(name, expose_value=False, callback=_keep, **settings)


def place_options(function: F) -> F:
    """`--project` and `--home`, which may come before or after the command's name."""
    function = _kept_option("--home", metavar="DIR", help="Where stores are kept.")(function)
    return _kept_option("--project", metavar="DIR", help="A folder of the project.")(function)


def json_option(function: F) -> F:
    return _kept_option("--json", is_flag=True, help="Print JSON.")(function)


def given(name: str, ctx: click.Context | None = None) -> str | None:
    """The value of `--project` or `--home`, if it was on the command line."""
    value: str | None = (ctx or click.get_current_context()).meta.get(f"backstory.{name}")
    return value


class _Command(click.Command):
    """Takes "--force is banned here" for the text that it is, and not for an option."""

    any_text = False

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        known = {"--", *(o for p in self.get_params(ctx) for o in (*p.opts, *p.secondary_opts))}
        takes_value = {
            name
            for param in self.params
            if isinstance(param, click.Option) and not param.is_flag
            for name in param.opts
        }

        def is_text(before: str, word: str) -> bool:
            if word[:1] != "-" or word.partition("=")[0] in known or before in takes_value:
                return False
            if word[:2] in known and word[2:].isdigit():
                return False
            return self.any_text or " " in word or not word.lstrip("-")[:1].isalpha()

        pairs = zip(["", *args], args, strict=False)
        return super().parse_args(
            ctx, [_TEXT_MARK + word if is_text(before, word) else word for before, word in pairs]
        )


def _unmarked(value: object) -> object:
    if isinstance(value, tuple):
        return tuple(map(_unmarked, value))
    return value.removeprefix(_TEXT_MARK) if type(value) is str else value


def command(
    name: str | None = None, *, json: bool = True, any_text: bool = False, saves: bool = False
) -> Callable[[Callable[..., None]], click.Command]:
    """A command whose function gets the project's workspace first. Print with `output.show`.

    With `any_text`, every argument that is not one of its options is text, dashes or not.
    One that `saves` ends with a slice of upkeep, for those who run no server and no hooks.
    """

    def decorate(function: Callable[..., None]) -> click.Command:
        built = click.command(name, cls=_Command)(with_workspace(function, saves=saves))
        built.any_text = any_text
        return place_options(json_option(built) if json else built)

    return decorate


def with_workspace(function: Callable[..., None], *, saves: bool = False) -> Callable[..., None]:
    @functools.wraps(function)
    def opened(**arguments: object) -> None:
        with workspace() as ws:
            function(ws, **{key: _unmarked(value) for key, value in arguments.items()})
            output.warn(*dict.fromkeys(ws.warnings))
            if saves:
                schedule.run_briefly(ws)

    return opened


def workspace(ctx: click.Context | None = None) -> closing[Workspace]:
    """The project that the command line names, with every event before now applied.

    `Memory` would do, but it loads both saving and search, and most commands need neither.
    """
    project = locate(given("project", ctx), given("home", ctx))
    return closing(Workspace(project, _actor(), on_open=catch_up))


def _actor() -> Actor:
    attended = sys.stdin is not None and sys.stdin.isatty()
    if not attended and os.environ.get("CLAUDECODE"):
        return Actor(Origin.AGENT, "claude", os.environ.get("CLAUDE_CODE_SESSION_ID"), True)
    return Actor(Origin.PERSON, unattended=not attended)


def text_of(argument: str) -> str:
    """The argument, or standard input when it is "-"."""
    if argument != "-":
        return argument
    # UTF-16 takes up to twice the bytes, and the exact limit is checked where it is stored.
    raw = sys.stdin.buffer.read(2 * limits.TEXT + 3)
    if len(raw) > 2 * limits.TEXT + 2:
        raise BadInput(f"The text is over the limit of {limits.TEXT // 1024} KB. Split it.")
    read = plain_text(raw)
    output.warn(*read.warnings("Standard input", "send it as UTF-8"))
    return read.text


def time_of(text: str | None, *, question: bool = False) -> int | None:
    return None if text is None else dates.parse(text, question=question)


def kind_of(name: str | None) -> Kind | None:
    return None if name is None else kind_named(name)
