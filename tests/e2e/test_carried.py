"""Claude Code's mod and OpenCode's plugin carry hook events, and commands run where they cannot."""

import json
import os
import shlex
import sys
from collections import Counter
from pathlib import Path

import pytest

from core.hosts import claude as host
from core.hosts.wiring.launcher import Launcher
from tests.e2e import sandbox
from tests.e2e.mock_model import Reply
from tests.serving import paths_taken

REPOSITORY = Path(__file__).parents[2]
PROGRAM = Path(sys.executable).with_name("backstory")
LOCAL = ".claude/settings.local.json"
GOTCHA = "The cart rounds half up."
GUARDED = "We use pnpm."
RULE = "From now on, never use floats for money."
STREAM = ("--output-format", "stream-json", "--verbose")


class Starts:
    """Stands in for `backstory` on PATH and for the wired Python, and notes what is started."""

    def __init__(self, folder, project):
        self.folder, self._project = folder, project
        folder.mkdir()
        self._python = Launcher.installed("").program[0]
        self._stand_in("backstory", PROGRAM)
        self._stand_in("python", self._python)

    def without_relay(self):
        """As an earlier release is."""
        self._stand_in("backstory", PROGRAM, first='[ "$1" != relay ] || exit 2')

    def _stand_in(self, name, program, first=""):
        script = f'#!/bin/sh\necho "$$ $*" >> {self.folder}/log\n{first}\nexec {program} "$@"\n'
        (self.folder / name).write_text(script, encoding="utf-8")
        (self.folder / name).chmod(0o700)

    def watch_python(self):
        for path in (self._project / LOCAL, Path(os.environ["HOME"], ".claude/settings.json")):
            if path.exists():
                text = path.read_text("utf-8").replace(self._python, f"{self.folder}/python")
                path.write_text(text, "utf-8")

    def commands(self):
        """How often a hook's command was run for each event that the mod can carry."""
        lines = (self.folder / "log").read_text("utf-8").splitlines()
        events = (line.partition(" hook ")[2].partition(" ")[0] for line in lines)
        return Counter(event for event in events if event in host.HOST.carried)

    def signal_relays(self, name):
        return f"kill -{name} $(grep ' relay ' {self.folder}/log | cut -d' ' -f1)"


@pytest.fixture
def starts(tmp_path, shop):
    return Starts(tmp_path / "bin", shop)


@pytest.fixture
def claude(client, backstory, shop, starts):
    backstory("note", GOTCHA, "--kind", "gotcha", "--anchor", "src/cart.py")
    backstory("note", GUARDED, "--guard", "npm install*")
    backstory("config", "set", "budget", "50")  # so that the digest has no room for them
    backstory("config", "set", "reflect_with", "none")
    made = client("claude", portable=True)
    made.environ["PATH"] = f"{starts.folder}:{made.environ['PATH']}"
    return made


@pytest.fixture
def wire(claude, backstory, shop, starts):
    def run(*ways):
        for way in ways:
            if way != "plugin":
                backstory("init", "--scope", way)
                continue
            for words in (["marketplace", "add", REPOSITORY], ["install", "backstory@backstory"]):
                sandbox.run([claude.program, "plugin", *words], shop, claude.environ, [])
        starts.watch_python()

    return run


@pytest.fixture
def hears_all_once(claude, backstory, shop):
    """Run a turn with each kind of event and of answer, after the `first` steps."""

    def check(*first):
        steps = claude.reads(shop / "src/cart.py"), claude.runs("npm install"), Reply("Rounded it.")
        run = claude.turn(shop, RULE, *first, *steps, options=(*claude.shell, *STREAM))
        assert run.sent(-1).count(GOTCHA) == 1
        assert run.sent(-1).count("Backstory stopped this command") == 1
        assert run.output.count("Backstory noted") == 1 and "Backstory noted" not in run.sent(-1)
        said = [each["text"] for each in backstory.json("list", "--kind", "episode")["results"]]
        assert (said.count(RULE), said.count("Rounded it.")) == (1, 1)
        assert not backstory.json("stats")["hook_failures"]
        return run

    return check


def edit_settings(shop, change):
    settings = json.loads((shop / LOCAL).read_bytes())
    change(settings)
    (shop / LOCAL).write_text(json.dumps(settings), "utf-8")


@pytest.mark.parametrize(
    "ways", ["local", "project", "user", "plugin", "local project user plugin"]
)
def test_each_wiring_is_carried_with_no_command_started(
    wire, hears_all_once, claude, starts, backstory, shop, monkeypatch, ways
):
    wire(*ways.split())
    hears_all_once(claude.runs("ls no-such-folder"))
    assert not starts.commands() and "warm" in paths_taken(shop)
    if ways == "plugin":
        monkeypatch.setenv("PATH", claude.environ["PATH"])
        assert "Claude Code (plugin): enabled." in backstory("doctor")


def test_without_the_mod_the_commands_run(wire, hears_all_once, starts, shop):
    wire("local")
    edit_settings(shop, lambda settings: settings.pop("enabledPlugins"))
    hears_all_once()
    assert starts.commands() == {"prompt": 1, "file-touch": 1, "before-command": 1, "stop": 1}


def test_beside_hooks_that_never_stand_aside_an_event_is_heard_once(wire, hears_all_once, shop):
    wire("plugin")
    earlier = json.loads((REPOSITORY / "tests/release/ec36c27/wiring-project.json").read_bytes())
    (text,) = (text for name, text in earlier.items() if name.endswith(".claude/settings.json"))
    (shop / ".claude").mkdir(exist_ok=True)
    (shop / ".claude/settings.json").write_text(text, "utf-8")
    hears_all_once()


def test_a_backstory_with_no_relay_is_run_as_a_command(wire, hears_all_once, starts):
    wire("project")
    starts.without_relay()
    hears_all_once()
    assert set(starts.commands().values()) == {1}


@pytest.mark.parametrize("signal", ["KILL", "STOP"])
def test_a_dead_or_hung_relay_costs_no_event(wire, hears_all_once, claude, starts, shop, signal):
    def hurry(settings):
        settings["hooks"]["PostToolUse"][1]["hooks"][0]["timeout"] = 3

    wire("local")
    edit_settings(shop, hurry)
    hears_all_once(claude.runs(starts.signal_relays(signal)))
    assert starts.commands()["after-command"] == 1


def test_other_peoples_hooks_still_run_and_are_heeded(wire, hears_all_once, claude, shop):
    def add_theirs(settings):
        for event, fields in (
            ("UserPromptSubmit", {"additionalContext": "Their context."}),
            ("PostToolUse", {"additionalContext": "Their remark."}),
            ("PreToolUse", {"permissionDecision": "allow"}),
        ):
            answer = json.dumps({"hookSpecificOutput": {"hookEventName": event, **fields}})
            hook = {"type": "command", "command": f"echo {shlex.quote(answer)}"}
            settings["hooks"][event].append({"hooks": [hook]})
        refuse = "if grep -q forbidden; then echo Their refusal. >&2; exit 2; fi"
        settings["hooks"]["PreToolUse"].append({"hooks": [{"type": "command", "command": refuse}]})

    wire("local")
    edit_settings(shop, add_theirs)
    sent = hears_all_once(claude.runs("echo forbidden")).sent(-1)
    assert all(f"Their {word}." in sent for word in ("context", "remark", "refusal"))


def test_parallel_calls_and_a_subagent_each_get_their_own_answer(
    wire, claude, backstory, shop, starts
):
    files = [shop / f"part{number}.py" for number in range(6)]
    for file in files:
        file.write_text("total = 0\n", "utf-8")
        backstory("note", f"Mind the {file.stem} quirk.", "--kind", "gotcha", "--anchor", file.name)
    wire("local")
    reads = claude.reads(files[0])
    reads.parallel = [{"file_path": str(file)} for file in files[1:]]
    task = {"description": "Look", "prompt": "Install it.", "run_in_background": False}
    install = claude.runs("npm install")
    steps = reads, install, Reply(tool="Agent", arguments=task), install
    run = claude.turn(shop, "Go on.", *steps, options=claude.shell)
    assert [run.sent(1).count(f"Mind the {file.stem} quirk.") for file in files] == [1] * 6
    # A guard stops a command once in each context, and a subagent has its own.
    assert "Go on." not in run.sent(4) and "Backstory stopped this command" in run.sent(4)
    assert not starts.commands()


def test_a_client_inside_another_does_not_take_the_outer_mod_for_its_own(
    wire, hears_all_once, claude, shop
):
    wire("project")
    edit_settings(shop, lambda settings: settings.pop("enabledPlugins"))
    (shop / ".claude/skills").rename(shop / "skills")
    claude.environ["BACKSTORY_CARRIER"] = str(os.getpid())
    hears_all_once()


def test_after_clear_events_are_the_new_sessions_and_still_a_scripts(
    wire, claude, backstory, shop, starts
):
    wire("local")
    backstory("config", "set", "learn_from_scripts", "false")
    lines = [
        {"type": "user", "message": {"role": "user", "content": x}} for x in ("Hi.", "/clear", RULE)
    ]
    (shop / "input").write_text("".join(json.dumps(line) + "\n" for line in lines), "utf-8")
    command = shlex.join([claude.program, "-p", "--input-format", "stream-json", *STREAM])
    read = claude.reads(shop / "src/cart.py")
    replies = read, Reply("Seen."), read, Reply("Seen again.")
    environ = claude.environ | claude.variables()
    run = sandbox.run(["sh", "-c", f"{command} < input"], shop, environ, replies)
    assert [run.sent(number).count(GOTCHA) for number in (1, 3)] == [1, 1]
    assert "floats" not in backstory("review") and not starts.commands()


def test_uninstall_leaves_nothing_of_a_mod_that_has_run(wire, claude, backstory, shop):
    backstory("init")
    claude.turn(shop, "Hello.")
    backstory("uninstall")
    assert not list(Path(os.environ["HOME"], ".claude").rglob("*backstory-*"))


@pytest.mark.parametrize("trouble", [None, "killed", "no relay"])
def test_opencodes_plugin_needs_a_command_only_where_a_relay_fails(
    client, claude, backstory, shop, starts, trouble
):
    opencode = client("opencode", portable=True, PATH=claude.environ["PATH"])
    backstory("init", "--agent", "opencode", "--scope", "project")
    if trouble == "no relay":
        starts.without_relay()
    first = opencode.runs(starts.signal_relays("KILL") if trouble == "killed" else "true")
    steps = first, opencode.reads(shop / "src/cart.py"), opencode.runs("npm install")
    sent = opencode.turn(shop, RULE, *steps, options=opencode.shell).sent(-1)
    assert (sent.count(GOTCHA), sent.count("Backstory stopped this command")) == (1, 1)
    assert "never use floats" in backstory("review")
    assert ("after-command" in starts.commands()) == bool(trouble)
    assert ("prompt" in starts.commands()) == (trouble == "no relay")
