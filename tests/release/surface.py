"""Every name that a user's script can depend on, read from the program itself.

`python -m tests.release.surface` adds what is new to `surface.txt`, and never takes a name out.
"""

import json
import shlex
import sys
from collections import defaultdict
from contextlib import chdir
from pathlib import Path

import anyio
import click
from click.testing import CliRunner
from fastapi.testclient import TestClient
from mcp import Client

from core.api import Memory
from core.hosts.events import EVENTS
from core.model import dates, times
from core.model.records import Action, Kind, Origin, Status
from core.project.location import find_home
from core.project.settings import Settings
from core.recall.search.answers import Mode, Verdict
from core.transfer.formats import FORMATS
from dashboard.app import create_app
from dashboard.gate import Gate
from dashboard.site import Site
from mcp_server.server import Server
from scripts.cli.main import backstory
from scripts.hosts.survey import HOSTS
from tests.release import story
from tests.release.scratch import scratch_project
from tests.scratch import Clock, make_repository

SNAPSHOT = Path(__file__).resolve().with_name("surface.txt")

#: Each is run with --json, in order. A word in braces is the id of the record that says it.
RUNS = (
    "search prices", "search 'postage grams' --kind symbol", "ask prices", "context", "list --all",
    "show {rounds}", "history {Refunds}", "review", "check", "stats", "doctor", "projects",
    "config", "config get budget", "config set budget 900", "config unset budget", "backup",
    "backup --list", "sync", "consolidate --dry-run", "prune --days 0 --dry-run", "dedupe", "map",
    "why src/post.py", "mine --git", "unlearn --dry-run", "init --learn --dry-run",
    "reflect --dry-run", "reflect --apply ../answers.jsonl",
    "bench postage --expect src/post.py", "embeddings status", "mine", "import",
    "import ../rows.jsonl", "export -o ../out.jsonl", "export --format markdown",
    "note Another", "fact db port 5432", "handoff Stopped",
    "context --explain prices",
    "accept {Django}", "reject {SQS}",
    "confirm {weight}", "distinct {30s}", "pin {garage}", "unpin {garage}", "restore {wish}",
    "guard {garage} tow*", "guard",
    "done {wish}", "forget {wish}", "share {garage}", "forget --purge --yes {courier}", "init",
    "edit {rounds} --importance 4",
    "link ../handbook", "link", "propose {weight}", "unlink ../handbook",
    "move {garage} --to personal",
    "uninstall", "log", "status", "status --line",
)  # fmt: skip
#: They print no result, or need a download.
NOT_RUN = {"dashboard", "serve", "hook", "embeddings setup"}
#: Objects whose keys are data, and not fields.
_KEYED_BY_DATA = ("by_kind", "by_status", "skipped_lines", "dropped_for")


def surface(project):
    """The names under each heading. `project` is an empty repository with a scratch home."""
    story.tell(project, Clock(dates.iso(times.now() - story.DAYS * times.DAY)))
    with Memory(str(project)) as memory:
        # The story has purged, and after that a search no longer logs what it missed.
        memory.ws.log("search", verdict=Verdict.MISS, mode=Mode.KEYWORD, hits=0, query="zeppelin")
        texts = {entry.record.text: entry.id for entry in memory.entries(include_all=True)[::-1]}
        ids = _Ids({text: id for text, id in texts.items() if _is_deliberate(memory, id)})
    found = defaultdict(set)
    for source in (
        _vocabulary(),
        _commands(),
        _tools(),
        _routes(project, ids),
        _json(project, ids),
    ):
        for heading, names in source:
            found[heading].update(map(str, names))
    return found


def _is_deliberate(memory, id):
    return memory.show(id).entry.record.kind not in (Kind.SESSION, Kind.EPISODE)


class _Ids(dict):
    def __missing__(self, word):
        [id] = [id for text, id in self.items() if word in text]
        return id


def _vocabulary():
    for words in (Kind, Status, Action, Origin, Mode, Verdict):
        yield f"{words.__name__.lower()} values", words
    yield "settings", Settings().as_dict()
    yield "hook events", EVENTS
    yield "hosts", HOSTS
    yield "import formats", FORMATS


def commands(command=backstory, name=""):
    yield name, command
    if isinstance(command, click.Group):
        context = click.Context(command)
        for word in command.list_commands(context):
            yield from commands(command.get_command(context, word), f"{name} {word}".strip())


def _commands():
    for name, command in commands():
        heading = f"backstory {name}".strip()
        arguments = [param for param in command.params if isinstance(param, click.Argument)]
        yield heading, [f"{n}={each.name.upper()}" for n, each in enumerate(arguments, 1)]
        yield heading, [_needs(param.name for param in command.params if param.required)]
        for param in command.params:
            if isinstance(param, click.Option):
                yield heading, [o + "=" * (not param.is_flag) for o in param.opts]
                yield heading, param.secondary_opts
            if isinstance(param.type, click.Choice):
                yield f"{heading} {param.opts[0]}", param.type.choices


def _needs(names):
    """One name for them all, so that needing one more reads as a removal."""
    return f"needs({','.join(sorted(names))})"


def _tools():
    async def listed():
        async with Client(Server()) as client:
            return (await client.list_tools()).tools

    for tool in anyio.run(listed):
        yield from _schema(f"tool {tool.name}", tool.input_schema)


def _schema(heading, schema):
    yield heading, [_needs(schema.get("required", ()))]
    for name, field in schema.get("properties", {}).items():
        field = field.get("anyOf", [field])[0]
        yield heading, [f"{name}:{field.get('type', 'any')}"]
        if "enum" in field:
            yield f"{heading} {name}", field["enum"]
        if "properties" in field:
            yield from _schema(f"{heading} {name}", field)


def _routes(project, ids):
    gate = Gate(7420)
    app = create_app(Site(str(project), find_home()), gate)
    described = app.openapi()
    headers = {"Authorization": f"Bearer {gate.token}"}
    with TestClient(app, base_url="http://127.0.0.1:7420", headers=headers) as client:
        for path, methods in described["paths"].items():
            for method, operation in methods.items():
                heading = f"{method.upper()} {path}"
                yield from _operation(heading, operation, described["components"]["schemas"])
                # These need a ticket, or a second project.
                if path.startswith("/api/") and not ("{ticket}" in path or "{change}" in path):
                    id = "second" if "sessions" in path else ids["rounds"]
                    body = {} if "verb" in path else {"text": f"Saved at {path}"}
                    if method == "post" and "{id}" in path:
                        id = ids["linter" if "verb" in path else "Short functions"]
                    body |= {"ids": [ids["linter"]]} if "several" in path else {}
                    body = {"patterns": "make publish*"} if "guards" in path else body
                    url = path.format(id=id, verb="pin", sort="rule")
                    answer = client.request(method, url, json=body if method == "post" else None)
                    yield from _fields(f"{heading} ->", answer.raise_for_status().json())


def _operation(heading, operation, schemas):
    fields, required = {}, []
    for each in operation.get("parameters", ()):
        schema = schemas.get(each["schema"].get("$ref", "").rpartition("/")[2], each["schema"])
        if "properties" in schema:  # a model that gathers several
            fields |= schema["properties"]
        else:
            fields[each["name"]] = schema
            required += [each["name"]] * each["required"]
    yield from _schema(heading, {"properties": fields, "required": required})
    if "requestBody" in operation:
        body = operation["requestBody"]["content"]["application/json"]["schema"]
        name = body.get("anyOf", [body])[0]["$ref"].rpartition("/")[2]
        yield from _schema(f"{heading} body", schemas[name])


def _json(project, ids):
    (project / "AGENTS.md").write_text("# Style\n\nLines have 100 columns.\n", "utf-8")
    (project.parent / "answers.jsonl").write_text("\n", encoding="utf-8")
    (project.parent / "rows.jsonl").write_text('{"text": "A row."}\n{"title": "Bad"}\n', "utf-8")
    (make_repository(project.parent / "handbook") / ".backstory").mkdir()
    with chdir(project):
        for run in RUNS:
            arguments = [*shlex.split(run.format_map(ids)), "--json"]
            done = CliRunner().invoke(backstory, arguments)
            assert done.stdout, f"{run}: {done.exception!r} {done.stderr}"
            yield from _fields(f"backstory {run} ->", json.loads(done.stdout))


def _fields(heading, value):
    if isinstance(value, list):
        for item in value:
            yield from _fields(f"{heading}[]", item)
    elif isinstance(value, dict) and not heading.endswith(_KEYED_BY_DATA):
        yield heading, value
        for name, inner in value.items():
            yield from _fields(f"{heading} {name}", inner)


def read():
    lines = SNAPSHOT.read_text("utf-8").splitlines()
    parts = (line.partition(" | ") for line in lines)
    return {heading: set(names.split()) for heading, _, names in parts}


def lacking(wanted, found):
    """Each name of `wanted` that `found` does not have under the same heading."""
    pairs = ((heading, names - found.get(heading, set())) for heading, names in wanted.items())
    return [f"{heading} | {' '.join(sorted(names))}" for heading, names in pairs if names]


def main():
    kept = read() if SNAPSHOT.exists() else {}
    with scratch_project() as project:
        found = surface(project)
    merged = {h: kept.get(h, set()) | found.get(h, set()) for h in sorted({*kept, *found})}
    SNAPSHOT.write_text("\n".join(lacking(merged, {})) + "\n", "utf-8", newline="\n")
    print(f"Lines that gained names: {len(lacking(found, kept))}.")
    if gone := lacking(kept, found):
        sys.exit("\n".join(["These are gone from the program, and were kept:", *gone]))


if __name__ == "__main__":
    main()
