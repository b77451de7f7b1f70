import json
from pathlib import Path

import pytest

from core.hosts import read

RECORDED = Path(__file__).with_name("payloads")
EVERY = sorted(f"{path.parent.name}/{path.stem}" for path in RECORDED.glob("*/*.json"))
CURSOR = {"conversation_id": "c1", "cursor_version": "3.0", "workspace_roots": ["/home/dev/shop"]}


def recorded(name):
    return json.loads((RECORDED / f"{name}.json").read_text(encoding="utf-8"))


def shell(command, cwd):
    raw = {"cwd": str(cwd), "tool_name": "Bash", "tool_input": {"command": command}}
    payload = read("file-touch", "codex", raw, {})
    return [Path(path).relative_to(cwd).as_posix() for path in payload.paths] if payload else []


@pytest.mark.parametrize("name", EVERY)
def test_every_recorded_payload_gives_its_session_and_directory(name):
    payload = read("session-end", name.partition("/")[0], recorded(name), {})
    assert len(payload.session) == 36
    assert payload.cwd.startswith("/home/dev/shop")


@pytest.mark.parametrize(
    ("name", "event", "field", "expected"),
    [
        ("claude/SessionStart.fork", "session-start", "source", "fork"),
        ("claude/SubagentStart", "subagent-start", "agent", "abf09cab9695d313e"),
        ("claude/PostToolUse.Read", "file-touch", "paths", ("/home/dev/shop/src/cart.py",)),
        ("codex/SessionStart.compact", "session-start", "source", "compact"),
        ("codex/Stop", "stop", "reply", "Added src/discount.py."),
        (
            "codex/PostToolUse.apply_patch",
            "file-touch",
            "paths",
            ("/home/dev/shop/src/discount.py",),
        ),
        ("copilot/native.sessionStart.new", "session-start", "source", "startup"),
        ("copilot/native.userPromptSubmitted", "prompt", "prompt", "Remember pnpm."),
        ("gemini/BeforeAgent", "prompt", "prompt", "Remember pnpm."),
        ("gemini/AfterAgent", "stop", "reply", "Noted."),
    ],
)
def test_each_hosts_field_arrives_under_one_name(name, event, field, expected):
    payload = read(event, name.partition("/")[0], recorded(name), {})
    assert getattr(payload, field) == expected


def test_a_host_that_runs_claudes_hooks_is_known_by_its_payload():
    copilot = recorded("copilot/claude-format.SessionStart.new")
    assert read("session-start", "claude", copilot, {}).host == "copilot"
    assert read("session-start", "claude", CURSOR, {}).host == "cursor"


def test_claude_started_from_inside_copilot_is_still_claude():
    raw = recorded("claude/SessionStart.startup")
    assert read("session-start", "claude", raw, {"COPILOT_CLI": "1"}).host == "claude"


def test_cursors_directory_is_its_first_workspace_root():
    payload = read("stop", "cursor", CURSOR | {"text": "Done.", "cwd": ""}, {})
    assert (payload.session, payload.cwd, payload.reply) == ("c1", "/home/dev/shop", "Done.")


def test_the_start_directory_is_trusted_only_from_this_sessions_own_client():
    raw = recorded("claude/Stop")
    environ = {"CLAUDE_PROJECT_DIR": "/began/here", "CLAUDE_CODE_SESSION_ID": raw["session_id"]}
    assert read("stop", "claude", raw, environ).start_dir == "/began/here"
    assert read("stop", "claude", raw, environ | {"CLAUDE_CODE_SESSION_ID": "x"}).start_dir is None


def test_runs_with_nothing_to_do_give_no_payload():
    assert read("pre-compact", "gemini", recorded("gemini/PreCompress.auto"), {}) is None
    assert read("file-touch", "codex", recorded("codex/PostToolUse.Bash"), {}) is None


def test_a_host_may_go_by_its_long_name_and_an_unknown_one_is_a_failure_to_report():
    assert read("stop", "gemini-cli", recorded("gemini/AfterAgent"), {}).host == "gemini"
    with pytest.raises(ValueError, match="no host 'emacs'"):
        read("stop", "emacs", recorded("claude/Stop"), {})


@pytest.mark.parametrize("junk", [None, 7, [], [7], {"a": 1}, "", "\0", True])
@pytest.mark.parametrize("event", ["session-start", "prompt", "file-touch", "stop"])
def test_fields_of_the_wrong_type_never_raise(event, junk):
    names = {key for name in EVERY for key in recorded(name)} | {"workspace_roots", "toolArgs"}
    payload = read(event, None, dict.fromkeys(names, junk), {})
    assert payload is None or payload.session in (None, " ")


@pytest.mark.parametrize(
    ("command", "expected"),
    [
        ("sed -n '1,80p' src/cart.py", ["src/cart.py"]),
        ("cd src && nl -ba cart.py|head", ["src/cart.py"]),
        ("ls\ncat 'src/a b.py' src/cart.py src/none.py", ["src/a b.py", "src/cart.py"]),
        ("cat src/cart.py; echo 'unclosed", ["src/cart.py"]),
        ("git add src/cart.py # concatenate", []),
        ("rg total src", []),
    ],
)
def test_a_shell_command_touches_the_files_it_shows(tmp_path, command, expected):
    (tmp_path / "src").mkdir()
    (tmp_path / "src/cart.py").touch()
    (tmp_path / "src/a b.py").touch()
    assert shell(command, tmp_path) == expected


def test_copilots_tool_arguments_may_be_a_json_string():
    raw = {"cwd": "/shop", "toolName": "view", "toolArgs": '{"path": "src/cart.py"}'}
    assert read("file-touch", "copilot", raw, {}).paths == ("/shop/src/cart.py",)


@pytest.mark.parametrize(
    ("host", "source"), [("codex", "resume"), ("copilot", "startup"), ("gemini", "startup")]
)
def test_resuming_is_a_fresh_start_where_the_host_drops_what_was_injected(host, source):
    assert read("session-start", host, {"source": "resume"}, {}).source == source


def test_a_copilot_subagent_belongs_to_its_parents_session_and_never_speaks_for_the_person():
    raw = {"sessionId": "a1", "agentId": "a1", "parentAgentId": "s1", "prompt": "Always count."}
    payload = read("file-touch", "copilot", raw | {"toolArgs": {"path": "/shop/a.py"}}, {})
    assert (payload.session, payload.agent) == ("s1", "a1")
    assert read("prompt", "copilot", raw, {}) is None
    assert read("stop", "copilot", raw, {}) is None


@pytest.mark.parametrize(
    ("written", "meant"),
    [("/c:/Users/dev/shop", "C:/Users/dev/shop"), ("/D:", "D:/"), ("/c/shop", "/c/shop")],
)
def test_cursors_windows_roots_lose_the_slash_before_their_drive(written, meant):
    assert read("stop", "cursor", CURSOR | {"workspace_roots": [written]}, {}).cwd == meant
    assert read("stop", "cursor", CURSOR | {"cwd": written}, {}).cwd == meant
