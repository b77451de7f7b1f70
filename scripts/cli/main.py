"""The command group, and the rule that a failure is one line on stderr."""

from __future__ import annotations

import importlib
import io
import os
import sys

import click

from core.model.errors import BackstoryError, quoted
from scripts.cli.options import place_options

#: Help sections, each with its modules and their commands. A module loads only when it is used.
SECTIONS = {
    "Set up": {"wiring": "init uninstall", "learning": "unlearn", "embeddings": "embeddings"},
    "Remember": {"write": "note fact handoff", "guards": "guard", "edit": "edit"},
    "Recall": {"search": "search ask", "context": "context", "read": "list show history"},
    "Decide": {
        "review": "review",
        "deciding": "accept reject confirm distinct pin unpin done forget restore",
    },
    "Share and move": {"sharing": "share check", "transfer": "import export", "mine": "mine"},
    "Other projects": {"scopes": "move link unlink propose"},
    "Code": {"code": "why map bench"},
    "Upkeep": {"sync": "sync", "upkeep": "consolidate prune dedupe", "reflect": "reflect"},
    "Watch": {"status": "status", "log": "log"},
    "Health": {
        "stats": "stats",
        "doctor": "doctor",
        "stores": "backup projects",
        "config": "config",
        "dashboard": "dashboard",
    },
    "Run by hosts": {"serve": "serve hook"},
}
#: These open the help, and are left out of their sections.
_EVERY_DAY = ("status", "note", "search", "edit", "forget", "review", "log")
#: What other programs call our commands.
_ALSO_CALLED = {
    **dict.fromkeys(("add", "save", "remember", "write"), "note"),
    **dict.fromkeys(("find", "recall", "query", "grep"), "search"),
    **dict.fromkeys(("delete", "remove", "rm", "purge"), "forget"),
    **dict.fromkeys(("install", "setup"), "init"),
    "ls": "list",
    "get": "show",
    "update": "edit",
    "help": "--help",
    "version": "--version",
}
_MODULES = {
    name: module
    for section in SECTIONS.values()
    for module, names in section.items()
    for name in names.split()
}


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_MODULES)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in _MODULES:
            return None
        module = importlib.import_module(f"scripts.cli.{_MODULES[cmd_name]}")
        commands = (each for each in vars(module).values() if isinstance(each, click.Command))
        return next(command for command in commands if command.name == cmd_name)

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        rest = {
            title: [name for name in " ".join(section.values()).split() if name not in _EVERY_DAY]
            for title, section in SECTIONS.items()
        }
        for title, names in {"Every day": list(_EVERY_DAY), **rest}.items():
            commands = {name: self.get_command(ctx, name) for name in names}
            rows = [(name, cmd.get_short_help_str(90)) for name, cmd in commands.items() if cmd]
            if rows:
                with formatter.section(title):
                    formatter.write_dl(rows)

    def format_options(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        self.format_commands(ctx, formatter)
        click.Command.format_options(self, ctx, formatter)

    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        if args[0] not in _MODULES and args[0][:1] != "-" and not ctx.resilient_parsing:
            from difflib import get_close_matches  # every command starts here, and few need it

            known = {**{name: name for name in _MODULES}, **_ALSO_CALLED}
            typed = args[0][:40].lower()
            begun = [name for name in _MODULES if len(typed) > 2 and name.startswith(typed)]
            jumbled = [name for name in known if sorted(name) == sorted(typed)]
            near = jumbled or begun or get_close_matches(typed, known, 1)
            meant = " or ".join(f'"{known[name]}"' for name in near)
            ctx.fail(f"No such command {quoted(args[0])}." + f" Did you mean {meant}?" * bool(near))
        return super().resolve_command(ctx, args)


@click.group(
    cls=_Commands,
    invoke_without_command=True,
    context_settings={"help_option_names": ["--help"], "max_content_width": 100},
)
@place_options
@click.version_option(package_name="backstory", message="%(prog)s %(version)s")
@click.pass_context
def backstory(ctx: click.Context) -> None:
    """Local memory for coding agents. Start with "backstory init" in a project."""
    if ctx.invoked_subcommand is None:
        click.echo(ctx.get_help())


def run(arguments: list[str]) -> None:
    if isinstance(raw := getattr(sys.stdout, "buffer", None), io.FileIO):
        # Unbuffered, as with PYTHONUNBUFFERED, a write that is cut short raises no error.
        sys.stdout = open(  # noqa: SIM115
            raw.fileno(), "w", buffering=1, encoding=sys.stdout.encoding, closefd=False
        )
    # Windows would write to a pipe in its code page, which loses most of the world's letters.
    encoding = "utf-8" if os.name == "nt" and "PYTHONIOENCODING" not in os.environ else None
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding=encoding, errors="replace")
    try:
        status = backstory.main(arguments, "backstory", standalone_mode=False)
    except click.UsageError as error:
        path = error.ctx.command_path if error.ctx else "backstory"
        _fail(f'{error.format_message()} See "{path} --help".', 2)
    except click.ClickException as error:
        _fail(error.format_message(), error.exit_code)
    except click.Abort:
        _fail("Stopped.", 130)
    except BackstoryError as error:
        _fail(str(error), 1)
    except OSError as error:
        place = f": {os.fsdecode(error.filename)}" if isinstance(error.filename, str) else ""
        _fail(f"{error.strerror or error}{place}", 1)
    else:
        sys.exit(status if isinstance(status, int) else 0)


def _fail(message: str, status: int) -> None:
    click.echo(f"backstory: {' '.join(message.split())}", err=True)
    sys.exit(status)
