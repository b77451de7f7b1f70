import codecs
import json
import os
import shutil
import sys
import tomllib
from concurrent.futures import ThreadPoolExecutor

import pytest

from core.hosts.claude_state import lost_tools
from core.hosts.wiring.site import SCOPES
from core.model.errors import BadInput
from scripts.hosts.survey import HOSTS
from tests.scratch import git, make_repository

LOCAL = ".claude/settings.local.json"
EVERY = ",".join(HOSTS)
THEIR_SETTINGS = json.dumps(
    {
        "permissions": {"allow": ["Bash(ls)"], "deny": []},
        "hooks": {"SessionStart": [{"hooks": [{"type": "command", "command": "echo hi"}]}]},
    },
    indent=4,
)
THEIR_TOML = '# mine\nmodel = "x"  # fast\n\n[mcp_servers.db]\ncommand = "db"\n\n# ui\n[tui]\na = 1'
THEIR_JSONC = '{\r\n\t// mine\r\n\t"mcp": {"db": {}}, /* db */\r\n\t"servers": { },\r\n}'
THEIRS = {
    **dict.fromkeys(
        [LOCAL, ".claude/settings.json", "~/.claude/settings.json", ".codex/hooks.json"],
        THEIR_SETTINGS,
    ),
    **dict.fromkeys([".codex/config.toml", "~/.codex/config.toml"], THEIR_TOML),
    **dict.fromkeys([".vscode/mcp.json", "opencode.jsonc", ".gemini/settings.json"], THEIR_JSONC),
    "~/.claude.json": '{"projects":{},"mcpServers":{},"theme":"dark"}',
    "~/.codex/hooks.json": "",
    "~/.cursor/hooks.json": '{"version": 1, "hooks": {"sessionStart": []}}\n',
    ".cursor/hooks.json": '{"version": 1}',
    ".mcp.json": "{}\n",
    "AGENTS.md": "# Rules\r\n\r\nUse tabs.",
    "GEMINI.md": "caf\xe9\n\n".encode("latin-1"),
    "~/.gemini/GEMINI.md": "\n",
    ".git/info/exclude": "*.log",
}


def commands(settings, event):
    return [hook["command"] for group in settings["hooks"][event] for hook in group["hooks"]]


@pytest.mark.parametrize("theirs", [{}, THEIRS], ids=["no files", "their files"])
@pytest.mark.parametrize("scope", SCOPES)
@pytest.mark.parametrize("names", [*HOSTS, EVERY])
def test_init_is_idempotent_and_uninstall_leaves_every_byte_as_it_was(wirer, names, scope, theirs):
    for name, content in theirs.items():
        wirer.put(name, content)
    before = wirer.snapshot()
    wirer.init(names, scope, dry_run=True)
    assert wirer.snapshot() == before

    wirer.init(names, scope)
    wired = wirer.snapshot()
    assert wired != before
    assert {change.action for change in wirer.init(names, scope).changes} == {"unchanged"}
    assert wirer.snapshot() == wired

    wirer.uninstall(None, *(["user"] if scope == "user" else []))
    assert wirer.snapshot() == before


def test_wirings_added_one_by_one_come_out_together(wirer):
    for name, content in THEIRS.items():
        wirer.put(name, content)
    before = wirer.snapshot()
    for scope in SCOPES:
        for name in HOSTS:
            wirer.init(name, scope)
    wirer.uninstall(None, *SCOPES)
    assert wirer.snapshot() == before


def test_local_scope_wires_every_event_beside_the_persons_own(wirer):
    wirer.put(LOCAL, THEIR_SETTINGS)
    wirer.init()
    settings = json.loads(wirer.text(LOCAL))
    assert settings["permissions"]["allow"] == ["Bash(ls)", "mcp__backstory"]
    theirs, ours = commands(settings, "SessionStart")
    assert theirs == "echo hi"
    assert f"/hook.py hook session-start --host claude --home {wirer.site().home} " in ours
    assert len(settings["hooks"]) == 10
    assert all(groups[-1]["hooks"][0]["timeout"] <= 8 for groups in settings["hooks"].values())
    server = json.loads(wirer.text("~/.claude.json"))["projects"][str(wirer.root)]["mcpServers"]
    assert server["backstory"]["args"][:4] == ["-I", "-m", "backstory", "serve"]
    assert wirer.path("~/.claude.json").stat().st_mode & 0o777 == 0o600


def test_local_scope_shows_git_nothing_but_instructions(wirer):
    wirer.init(EVERY)
    assert git(wirer.root, "status", "--porcelain").split() == [
        "??",
        "AGENTS.md",
        "??",
        "GEMINI.md",
    ]


def test_project_scope_commits_nothing_of_this_machine_even_after_local_scope(wirer, tmp_path):
    wirer.init(EVERY)
    wirer.init(EVERY, "project")
    git(wirer.root, "add", "-A")
    names = git(wirer.root, "ls-files").split()
    assert {".mcp.json", ".claude/settings.json", ".codex/config.toml"} <= set(names)
    assert LOCAL not in names
    for name in names:
        assert str(tmp_path) not in wirer.text(name)
        assert sys.prefix not in wirer.text(name)


def test_local_scope_keeps_this_machines_paths_out_of_a_tracked_file(wirer):
    wirer.put(".codex/config.toml", THEIR_TOML)
    git(wirer.root, "add", "-A")
    assert "portable" in wirer.init("codex").notes[0]
    server = tomllib.loads(wirer.text(".codex/config.toml"))["mcp_servers"]["backstory"]
    assert (server["command"], server["args"]) == ("backstory", ["serve"])


def test_personal_settings_that_git_tracks_earn_a_warning(wirer):
    wirer.put(LOCAL, "{}")
    git(wirer.root, "add", "-A")
    assert "Do not commit it" in wirer.init().notes[0]


def test_init_in_a_worktrees_subdirectory_wires_the_main_checkout(wirer, tmp_path):
    git(wirer.root, "worktree", "add", "-q", tmp_path / "side")
    (tmp_path / "side/pkg").mkdir()
    wirer.init(folder=tmp_path / "side/pkg")
    assert wirer.path(LOCAL).exists()
    assert list(json.loads(wirer.text("~/.claude.json"))["projects"]) == [str(wirer.root)]
    assert git(wirer.root, "status", "--porcelain") == ""


def test_hosts_own_variables_move_their_folders(wirer, tmp_path, monkeypatch):
    monkeypatch.setenv("CLAUDE_CONFIG_DIR", str(tmp_path / "c"))
    monkeypatch.setenv("CODEX_HOME", str(tmp_path / "x"))
    wirer.init("claude,codex", "user")
    assert sorted(os.listdir(tmp_path / "c")) == [".claude.json", "settings.json", "skills"]
    assert sorted(os.listdir(tmp_path / "x")) == ["AGENTS.md", "config.toml", "hooks.json"]


def test_running_again_upgrades_in_place_and_keeps_what_the_person_added(wirer):
    old = {"type": "command", "command": "/old/python -I -m backstory hook stop"}
    theirs = {"type": "command", "command": "echo hi"}
    hooks = {
        "Stop": [{"hooks": [old]}, {"hooks": [theirs, old]}, {"hooks": [old]}],
        "Retired": [{"hooks": [old]}],
    }
    wirer.put(".codex/hooks.json", json.dumps({"hooks": hooks}))
    table = (
        '[mcp_servers.backstory]\ncommand = "/old/backstory"\nargs = ["serve", "--home", "/h"]\n'
    )
    wirer.put(".codex/config.toml", table + "tool_timeout_sec = 5 # mine\n")
    wirer.put("AGENTS.md", "A\n<!-- backstory:begin -->\nstale\n<!-- backstory:end -->\nB\n")
    wirer.init("codex")
    assert not any("/old" in wirer.text(f".codex/{x}") for x in ("hooks.json", "config.toml"))
    settings = json.loads(wirer.text(".codex/hooks.json"))
    assert commands(settings, "Stop")[1:] == ["echo hi"]
    assert "Retired" not in settings["hooks"]
    assert "tool_timeout_sec = 5 # mine" in wirer.text(".codex/config.toml")
    assert "stale" not in wirer.text("AGENTS.md")
    assert wirer.text("AGENTS.md").endswith("-->\nB\n")


def test_uninstall_keeps_what_was_added_after_init(wirer):
    wirer.init("claude,codex")
    settings = json.loads(wirer.text(LOCAL))
    settings["hooks"]["Stop"][0]["hooks"].append({"command": "echo hi"})
    wirer.put(LOCAL, json.dumps(settings))
    later = "\n[mcp_servers.backstory.tools.x]\nok = true\n\n# ui\n[tui]\na = 1\n"
    wirer.put(".codex/config.toml", wirer.text(".codex/config.toml") + later)
    wirer.put("AGENTS.md", wirer.text("AGENTS.md") + "Use tabs.\n")
    wirer.uninstall()
    assert json.loads(wirer.text(LOCAL)) == {
        "hooks": {"Stop": [{"hooks": [{"command": "echo hi"}]}]}
    }
    assert wirer.text(".codex/config.toml").strip() == "# ui\n[tui]\na = 1"
    assert wirer.text("AGENTS.md") == "Use tabs.\n"


@pytest.mark.parametrize(
    "toml",
    [
        'mcp_servers = { db = { command = "db" } }\n',
        'mcp_servers.db.command = "db"\n',
        "[mcp_servers]\r\n",
    ],
)
def test_every_way_of_writing_a_toml_table_gains_and_loses_our_server(wirer, toml):
    wirer.put(".codex/config.toml", toml)
    wirer.init("codex")
    assert "backstory" in tomllib.loads(wirer.text(".codex/config.toml"))["mcp_servers"]
    wirer.uninstall()
    assert wirer.text(".codex/config.toml") == toml


def test_codex_is_told_to_wait_for_the_server_unless_the_person_has_chosen(wirer):
    key = "mcp_optional_startup_grace_ms"
    for theirs, expected in [("#:schema x\n[tui]\n", 10000), (f"{key} = 0\n", 0)]:
        wirer.put(".codex/config.toml", theirs)
        wirer.init("codex")
        assert tomllib.loads(wirer.text(".codex/config.toml"))[key] == expected
        assert wirer.text(".codex/config.toml").startswith(theirs.splitlines()[0])
        wirer.uninstall()
        assert wirer.text(".codex/config.toml") == theirs


def test_what_two_wirings_share_stays_until_both_are_gone(wirer):
    wirer.init("claude,codex,copilot", "project")
    wirer.uninstall("copilot")
    assert "backstory" in wirer.text(".mcp.json")
    assert "Backstory" in wirer.text("AGENTS.md")
    wirer.init()
    wirer.uninstall("claude", "project")
    assert not wirer.path(".mcp.json").exists()
    assert "/hook.py hook" in wirer.text(LOCAL)
    assert "mcp__backstory" in wirer.text(LOCAL)


def test_a_bare_uninstall_leaves_user_scope_and_says_so(wirer):
    wirer.init(scope="user")
    before = wirer.snapshot()
    assert "--scope user" in wirer.uninstall().notes[0]
    assert wirer.snapshot() == before


@pytest.mark.parametrize(
    ("name", "content", "reason"),
    [
        (LOCAL, '{"hooks": {},}', "not valid JSON at line 1"),
        (LOCAL, '{"hooks": []}', '"hooks" is not an object'),
        (LOCAL, '{"permissions": {"allow": "all"}}', '"allow" is not a list'),
        ("~/.claude.json", '{"projects": {', "not valid JSON"),
        ("~/.claude.json", "{}".encode("utf-16-le"), "neither UTF-8 nor"),
        (".codex/config.toml", "model = ", "not valid TOML"),
        (".codex/config.toml", "mcp_servers = 1", "not a table"),
        (".mcp.json", '{"mcpServers": {"backstory": {"command": "npx"}}}', "did not put there"),
        (".opencode/plugins/backstory.js", "// theirs", "not the plugin"),
        ("AGENTS.md", "<!-- backstory:begin -->\nUse tabs.\n", "do not pair up"),
    ],
)
def test_a_file_that_cannot_be_edited_stops_init_before_any_write(wirer, name, content, reason):
    wirer.put(name, content)
    before = wirer.snapshot()
    with pytest.raises(BadInput, match=f"Cannot edit {name}: .*{reason}"):
        wirer.init(EVERY)
    assert wirer.snapshot() == before


def test_a_failed_write_takes_back_the_earlier_ones(wirer, monkeypatch):
    wirer.put(LOCAL, THEIR_SETTINGS)
    before, replace = wirer.snapshot(), os.replace

    def full_disk(source, target):
        if str(target).endswith("config.toml"):
            raise OSError(28, "No space left on device")
        replace(source, target)

    monkeypatch.setattr(os, "replace", full_disk)
    with pytest.raises(BadInput, match="No space left"):
        wirer.init("claude,codex")
    assert wirer.snapshot() == before


def test_uninstall_passes_over_a_broken_file_that_holds_nothing_of_ours(wirer):
    wirer.init()
    wirer.put(".cursor/mcp.json", "{broken")
    wirer.uninstall()
    assert not wirer.path(LOCAL).exists()


@pytest.mark.parametrize(
    ("mark", "encoding"),
    [
        (codecs.BOM_UTF8, "utf-8"),
        (codecs.BOM_UTF16_LE, "utf-16-le"),
        (codecs.BOM_UTF16_BE, "utf-16-be"),
    ],
)
def test_a_file_keeps_its_encoding_and_line_endings(wirer, mark, encoding):
    saved = mark + THEIR_SETTINGS.replace("\n", "\r\n").encode(encoding)
    path = wirer.put(LOCAL, saved)
    wirer.init()
    text = path.read_bytes().removeprefix(mark).decode(encoding)
    assert len(json.loads(text)["hooks"]) == 10
    assert text.count("\n") == text.count("\r\n")
    wirer.uninstall()
    assert path.read_bytes() == saved


def test_a_linked_file_stays_a_link_and_keeps_its_mode(wirer):
    real = wirer.put("~/dotfiles/claude.json", "{}")
    real.chmod(0o640)
    wirer.path("~/.claude.json").symlink_to(real)
    wirer.init()
    assert wirer.path("~/.claude.json").is_symlink()
    assert b"backstory" in real.read_bytes()
    assert real.stat().st_mode & 0o777 == 0o640


def test_a_read_only_file_is_left_alone(wirer):
    wirer.put(LOCAL, "{}").chmod(0o444)
    with pytest.raises(BadInput, match="read-only"):
        wirer.init()


def test_a_file_that_git_refuses_to_speak_of_is_not_taken_for_untracked(wirer, monkeypatch):
    wirer.put(".codex/hooks.json", "{}")
    git(wirer.root, "add", "-A")
    before = wirer.snapshot()
    monkeypatch.setenv("GIT_TEST_ASSUME_DIFFERENT_OWNER", "1")
    with pytest.raises(BadInput, match=r"safe\.directory"):
        wirer.init("codex")
    assert wirer.snapshot() == before


def test_a_committed_link_cannot_lead_init_out_of_the_project(wirer):
    outside = wirer.put("~/notes.txt", "mine\n")
    wirer.path("AGENTS.md").symlink_to(outside)
    git(wirer.root, "add", "-A")
    with pytest.raises(BadInput, match="leads out of the project"):
        wirer.init("codex")
    assert outside.read_bytes() == b"mine\n"


def test_projects_wired_at_the_same_moment_all_keep_their_server(wirer, tmp_path):
    folders = [make_repository(tmp_path / f"p{number}") for number in range(6)]
    with ThreadPoolExecutor(6) as pool:
        list(pool.map(lambda folder: wirer.init(folder=folder), folders))
    assert len(json.loads(wirer.text("~/.claude.json"))["projects"]) == 6


def test_a_moved_repository_is_told_to_run_init_again_until_it_does(wirer, tmp_path):
    assert lost_tools(str(wirer.root), os.environ) is None
    wirer.init()
    assert lost_tools(str(wirer.root), os.environ) is None
    moved = shutil.move(wirer.root, str(tmp_path / "café"))
    assert "backstory init" in lost_tools(moved, os.environ)
    wirer.init(folder=moved)
    assert lost_tools(moved, os.environ) is None


def test_a_moved_repository_that_has_tools_from_user_scope_hears_nothing(wirer, tmp_path):
    wirer.init()
    wirer.init(scope="user")
    assert lost_tools(shutil.move(wirer.root, str(tmp_path / "moved")), os.environ) is None


@pytest.mark.parametrize("first_to_go", ["shop", "side"])
def test_uninstalling_in_one_worktree_keeps_anothers_wiring_out_of_git(
    wirer, tmp_path, first_to_go
):
    git(wirer.root, "worktree", "add", "-q", tmp_path / "side")
    going, staying = tmp_path / "shop", tmp_path / "side"
    if first_to_go == "side":
        going, staying = staying, going
    for folder in (going, staying):
        wirer.init("codex", folder=folder)
    wirer.root = going
    wirer.uninstall()
    assert git(staying, "status", "--porcelain") == "?? AGENTS.md"
    wirer.root = staying
    wirer.uninstall()
    assert not (tmp_path / "shop/.git/info/exclude").exists()


def test_the_home_folder_is_not_made_a_project(wirer, backstory, home):
    before = wirer.snapshot()
    assert "--scope user" in backstory.error("init", cwd=wirer.user)
    assert (wirer.snapshot(), home.exists()) == (before, False)


@pytest.mark.parametrize("text", ["a\rb\r", "a\nb\r\n", "a\r\nb\n"])
def test_an_instruction_file_with_odd_line_ends_is_wired_once_and_restored(wirer, text):
    wirer.put("AGENTS.md", text)
    wirer.init("codex")
    assert {change.action for change in wirer.init("codex").changes} == {"unchanged"}
    wirer.uninstall()
    assert wirer.text("AGENTS.md") == text
