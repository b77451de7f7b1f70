"""Claude Code's own model as the reader, through the mod. The scripted agent saves nothing."""

import json
import os
import shlex
import shutil
import sys
from pathlib import Path

import pytest

from core.project.location import locate
from core.store import logs
from tests.core.learn.reflection.steps import IMPLIED, LESSON
from tests.e2e import sandbox
from tests.e2e.clients import unavailable
from tests.e2e.mock_model import Reply
from tests.scratch import LAUNCH, git, make_repository

REPOSITORY = Path(__file__).parents[2]
ERROR = "ModuleNotFoundError: No module named 'cart_schema'"
CURE = {
    "text": "Generate cart_schema with gen.py before running check.py.",
    "kind": "gotcha",
    "quote": ERROR,
    "reach": "topic",
    "error": ERROR,
}
#: Seconds, and longer than any session here.
NEVER = 1_000


def reading(*lessons, delay=0):
    return Reply(json.dumps({"lessons": lessons}), when="Conversation:", delay=delay)


def readings(run):
    return [each for each in run.side_requests if "Conversation:" in json.dumps(each)]


@pytest.fixture
def until(home):
    """A shell command that waits for one of ours to print something."""

    def command(words, pattern):
        ours = shlex.join([*LAUNCH, *words.split(), "--home", str(home)])
        found = f"{ours} | grep -q {shlex.quote(pattern)}"
        return f"for _ in $(seq 100); do {found} && break; sleep .3; done"

    return command


@pytest.fixture
def claude(client, backstory):
    made = client("claude", portable=True)
    backstory("config", "set", "learn_from_scripts", "true")
    return made


@pytest.fixture
def session_that_reads(claude, until, shop):
    """A session that lasts until the reader's answer has been taken in."""

    def run(answer, cwd=shop):
        wait = claude.runs(until(f"doctor --project {shop}", "answered: [1-9]"))
        return claude.turn(cwd, "ok", wait, answer, options=claude.shell)

    return run


def test_a_grumble_reaches_a_later_session_once_in_the_readers_words(
    claude, backstory, shop, session_that_reads
):
    backstory("init")
    claude.turn(shop, IMPLIED, Reply("Taken out."))
    second = session_that_reads(reading({**LESSON, "reach": "always"}))
    assert readings(second)[0]["model"] == second.requests[0]["model"]
    later = claude.turn(shop, "Add a discount to the cart.").sent()
    assert later.count(LESSON["text"]) == 1
    assert LESSON["quote"] not in later.replace(f"Asked: {IMPLIED}", "")  # where work stopped
    assert backstory.json("status")["reading"]["input_tokens"] >= 1000


def test_a_fixed_error_reaches_a_later_session_once_in_the_readers_words(
    claude, backstory, shop, session_that_reads
):
    (shop / "check.py").write_text("import cart_schema\n", encoding="utf-8")
    (shop / "gen.py").write_text("open('cart_schema.py', 'w').close()\n", encoding="utf-8")
    check, generate = (claude.runs(f"{sys.executable} -B {x}.py") for x in ("check", "gen"))
    backstory("init")
    steps = (check, generate, check, Reply("It passes."))
    claude.turn(shop, "Make the check pass.", *steps, options=claude.shell)
    session_that_reads(reading(CURE))
    (shop / "cart_schema.py").unlink()
    later = claude.turn(shop, "Look at the cart.", check, options=claude.shell)
    assert later.sent(-1).count(CURE["text"]) == 1


def test_with_every_copy_installed_a_request_is_asked_once(
    claude, backstory, shop, session_that_reads
):
    for arguments in (["marketplace", "add", REPOSITORY], ["install", "backstory@backstory"]):
        sandbox.run([claude.program, "plugin", *arguments], shop, claude.environ, [])
    for scope in ("local", "project", "user"):
        backstory("init", "--scope", scope)
    backstory.hook("prompt", prompt=IMPLIED)
    backstory.hook("session-end")
    asked = readings(session_that_reads(reading(LESSON, delay=1)))
    assert sum(IMPLIED in json.dumps(each) for each in asked) == 1


@pytest.mark.parametrize("way", ["local", "project", "user", "plugin"])
def test_each_way_of_installing_reads_from_a_worktrees_subdirectory(
    claude, backstory, shop, tmp_path, session_that_reads, way
):
    if way == "plugin":
        for arguments in (["marketplace", "add", REPOSITORY], ["install", "backstory@backstory"]):
            sandbox.run([claude.program, "plugin", *arguments], shop, claude.environ, [])
    else:
        backstory("init", "--scope", way)
    git(shop, "worktree", "add", "-q", tmp_path / "tree")
    (folder := tmp_path / "tree" / "src").mkdir()
    backstory.hook("prompt", prompt=IMPLIED)
    backstory.hook("session-end")
    session_that_reads(reading(LESSON), cwd=folder)
    assert LESSON["text"] in backstory("review")


def test_a_session_from_before_init_is_read_once_it_is_mined(
    claude, backstory, shop, session_that_reads
):
    claude.turn(shop, IMPLIED, Reply("Taken out."))
    backstory("init", "--learn")
    session_that_reads(reading(LESSON))
    assert LESSON["text"] in backstory("review")


def test_it_loads_in_no_other_project_and_not_after_uninstall(claude, backstory, shop, tmp_path):
    def is_loaded(folder):
        claude.turn(folder, "ok", options=["--debug-file", tmp_path / "log"])
        log = (tmp_path / "log").read_text(encoding="utf-8")
        (tmp_path / "log").unlink()
        return "hooks module backstory-reader" in log

    backstory("init")
    assert (is_loaded(shop), is_loaded(make_repository(tmp_path / "other"))) == (True, False)
    backstory("uninstall")
    assert not is_loaded(shop)


def test_a_slow_answer_holds_up_no_scripts_exit(claude, backstory, shop, until, session_that_reads):
    backstory("init")
    backstory.hook("prompt", prompt=IMPLIED)
    backstory.hook("session-end")
    asked = claude.runs(until("status", "1 call here") + "; sleep 1")
    options = [*claude.shell, "--debug-file", log := shop.parent / "log"]
    claude.turn(shop, "ok", asked, reading(delay=NEVER), options=options)
    assert "still running after" not in log.read_text(encoding="utf-8")
    session_that_reads(reading(LESSON))
    assert LESSON["text"] in backstory("review")


@pytest.fixture
def in_a_terminal(client, backstory, shop, tmp_path):
    """Runs a script that can `say` a line to a shell, and wait until the screen `shows` some."""
    if not shutil.which("tmux"):
        unavailable("tmux is not installed")
    claude = client("claude")
    environ = claude.environ | claude.variables() | {"TERM": "xterm"}
    state = {
        "hasCompletedOnboarding": True,
        "customApiKeyResponses": {"approved": [environ["ANTHROPIC_API_KEY"][-20:]]},
        "projects": {str(shop): {"hasTrustDialogAccepted": True}},
    }
    Path(os.environ["HOME"], ".claude.json").write_text(json.dumps(state), encoding="utf-8")
    backstory("init")
    opening = f"""
        cd {tmp_path}; t() {{ tmux -S tmux.socket "$@"; }}; trap 't kill-server' EXIT
        ours() {{ (cd {shop}; eval "$1"); }}
        shows() {{
            for _ in $(seq 200); do t capture-pane -p | grep -q "$1" && return; sleep .2; done
            t capture-pane -p; exit 1
        }}
        say() {{ t send-keys -l "$1"; sleep .5; t send-keys Enter; }}
        t -f /dev/null new-session -d -x 150 -c {shop} sh
    """
    return lambda script, answers: sandbox.run(
        ["sh", "-c", opening + script], shop, environ, answers
    )


def test_the_start_after_a_persons_session_is_served_prepared(
    client, backstory, shop, home, in_a_terminal
):
    backstory("note", "Invoices are rounded half up.", "--kind", "decision")
    session = f"""
        say 'clear; {client("claude").program}; echo GONE-$?'; shows 'Claude Code v'; sleep 1
        say 'What is a cart?'; shows 'A list'; say /exit; shows GONE-0
        flock {home}/proj_*/next-worker.lock true
        flock {home}/proj_*/worker.lock true
    """
    run = in_a_terminal(session * 3, [Reply("A list.")] * 3)
    backstory("list")
    runs = logs.read(locate(shop).folder, logs.ACTIVITY)
    starts = [x for x in runs if x["what"] == "hook" and x["event"] == "session-start"]
    assert starts[-1].get("prepared") and "rounded half up" in run.sent(2)


def test_a_rule_taught_just_before_exit_is_in_force_early_in_the_next_session(
    client, until, in_a_terminal
):
    claude = client("claude")
    script = f"""
        say '{claude.program}; echo GONE-$?'; shows 'Claude Code v'; sleep 1
        say {shlex.quote(f"No!! {IMPLIED}")}; shows 'Taken out'
        ours {shlex.quote(until("status", "1 call here"))}
        say 'ok'; shows 'Still here'
        say /exit; shows GONE-0
        say 'clear; {claude.program}'
        ours {shlex.quote(until("review", LESSON["text"]))}
        say 'Add a discount.'; shows 'Added it'
        t capture-pane -p; say /exit; sleep 2
    """
    rule = {**LESSON, "reach": "always"}
    answers = [
        *map(Reply, ("Taken out.", "Still here.", "Added it.")),
        reading(delay=NEVER),
        reading(rule),
    ]
    run = in_a_terminal(script, answers)
    assert run.sent(2).count(LESSON["text"]) == 1
    assert "lessons" not in run.output
    assert "Conversation:" not in run.sent(1)


def test_a_session_with_backstory_off_reads_no_other_either(
    claude, client, backstory, shop, session_that_reads
):
    claude.turn(shop, IMPLIED)
    backstory("init")
    backstory("mine", "--write")
    off = client("claude", portable=True, BACKSTORY_OFF="1")
    assert not readings(off.turn(shop, "ok", off.runs("sleep 5"), options=off.shell))
    assert readings(session_that_reads(reading(LESSON)))


def test_a_rule_said_twice_stops_the_third_edit(claude, client, until, backstory, shop):
    # Otherwise a slow session might ask for a reading that is scripted for a later one.
    unread = client("claude", portable=True, BACKSTORY_REFLECT_CALLS="0")
    (file := shop / "api.py").write_text("LIMIT = 0\n", encoding="utf-8")
    rule = "Do not edit api.py, which is generated; change schema.yml."
    objections = "No, don't touch api.py, it is generated.", "Again! I said to leave api.py alone."
    backstory("init")

    def raising(limit):
        edit = claude.edits(file, f"LIMIT = {limit - 1}", f"LIMIT = {limit}")
        steps = claude.reads(file), edit, Reply(f"It is {limit}.")
        return unread.turn(shop, f"Raise the limit to {limit}.", *steps, options=claude.editing)

    for number, words in enumerate(objections, 1):
        raising(number)
        unread.turn(shop, words, Reply("Sorry."), options=("--continue",))
        lesson = {"text": rule, "kind": "constraint", "quote": words, "guard": "edit:api.py"}
        wait = claude.runs(until(*[("review", "schema.yml"), ("guard", "api.py")][number - 1]))
        answer = reading(lesson)
        answer.when = words
        run = claude.turn(shop, "ok", wait, answer, options=claude.shell)
        assert '\\"did\\": \\"edit:api.py' in json.dumps(readings(run))

    third = raising(3)
    assert file.read_text("utf-8") == "LIMIT = 2\n"
    assert "Backstory stopped this edit" in third.sent(-1)
