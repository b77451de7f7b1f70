"""Installing takes nothing away, and `init` mends wiring that does."""

import json
import subprocess

import pytest

from core.project.location import locate
from scripts.hosts.checks import check_hosts

GRACE = "mcp_optional_startup_grace_ms"
THEIR_SERVERS = '{"mcpServers": {"db": {"command": "db"}}}\n'


def messages(wirer):
    found = check_hosts(locate(str(wirer.root)), try_out=False)
    return " ".join(each.message for each in found if each.level == "warning")


@pytest.mark.parametrize("host", ["codex", "copilot", "cursor", "opencode"])
def test_no_hosts_wiring_makes_an_agents_file_that_hides_claude_md(wirer, host):
    wirer.put("CLAUDE.md", "Never run migrations.\n")
    assert "from reading CLAUDE.md" in " ".join(wirer.init(host).notes)
    assert not wirer.path("AGENTS.md").exists()
    wirer.put("AGENTS.md", "Use tabs.\n")
    wirer.init(host)
    assert "memory_search" in wirer.text("AGENTS.md")


@pytest.mark.parametrize("name", ["CONTEXT.md", "web/CLAUDE.md", "TEAM.md"])
def test_nor_one_that_hides_any_other_file_read_in_its_place(wirer, name):
    wirer.put("~/.codex/config.toml", 'project_doc_fallback_filenames = ["TEAM.md"]')
    wirer.put(name, "Never run migrations.\n")
    subprocess.run(["git", "add", name], cwd=wirer.root, check=True)
    wirer.init("codex")
    assert not wirer.path("AGENTS.md").exists()


def test_user_scope_does_not_hide_the_persons_own_claude_md(wirer):
    wirer.put("~/.claude/CLAUDE.md", "Be brief.\n")
    wirer.init("opencode", "user")
    assert not wirer.path("~/.config/opencode/AGENTS.md").exists()


def test_doctor_names_a_hidden_file_and_init_for_any_host_uncovers_it(wirer):
    wirer.init("codex")
    wirer.put("CLAUDE.md", "Never run migrations.\n")
    assert "from reading CLAUDE.md" in messages(wirer)
    wirer.init("claude")
    assert not wirer.path("AGENTS.md").exists()
    assert not messages(wirer)


@pytest.mark.parametrize("theirs", [f"{GRACE} = 0\n", '[mcp_servers.db]\ncommand = "db"\n'])
def test_codexs_wait_is_taken_out_where_it_would_touch_the_persons_own_servers(wirer, theirs):
    wirer.init("codex")
    assert GRACE in wirer.text(".codex/config.toml")
    wirer.put("~/.codex/config.toml", theirs)
    wirer.init("codex")
    assert GRACE not in wirer.text(".codex/config.toml")


def test_codexs_wait_is_never_committed_for_a_team(wirer):
    wirer.init("codex", "project")
    assert GRACE not in wirer.text(".codex/config.toml")


@pytest.mark.parametrize("mended", [True, False])
@pytest.mark.parametrize(("host", "scope"), [("copilot", "local"), ("claude", "project")])
def test_copilots_own_list_of_servers_is_never_hidden(wirer, host, scope, mended):
    wirer.put(".git/info/exclude", "*.log\n")
    wirer.init(host, scope)
    wirer.put(".github/mcp.json", THEIR_SERVERS)
    assert "from reading .github/mcp.json" in messages(wirer)
    if mended:
        wirer.init(host, scope)
        assert not wirer.path(".mcp.json").exists()
        listed = json.loads(wirer.text(".github/mcp.json"))["mcpServers"]
        assert "backstory" in (listed if host == "copilot" else wirer.text("~/.claude.json"))
        assert not messages(wirer)
    wirer.uninstall()
    assert not wirer.path(".mcp.json").exists()
    assert wirer.text(".github/mcp.json") == THEIR_SERVERS
    assert wirer.text(".git/info/exclude") == "*.log\n"
