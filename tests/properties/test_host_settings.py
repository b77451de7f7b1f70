import json
import re
import tomllib

import pytest

from core.hosts.wiring.json_text import Document
from core.hosts.wiring.toml_pieces import StartupGrace, TomlServer
from tests.properties.damage import chances, damaged_json, damaged_text, saved
from tests.properties.outcomes import given, refusal
from tests.scripts.hosts.conftest import Wirer

GAPS = ("", "", " ", "\n", "\n\t", "\r\n  ", '/* , " } */', '// ] " ,\n', "/*\n*/", "/**/")
THEIRS = {"mcp": {"db": {"url": "http://x/*y*/"}}, "list": [1, [], {}], 'a\\"': "//"}
TOML_TOP = (
    "# mine", "", 'model = "x" # fast', "list = [\n  1,\n[2],\n]", '"é.b" = 1979-05-27',
    'text = """\n[mcp_servers.backstory]\n"""', "# [mcp_servers.backstory]",
)  # fmt: skip
TOML_SERVERS = (
    "", 'mcp_servers.db.command = "db"', 'mcp_servers = { db = { command = "db" } }',
    "mcp_servers = {}", "[mcp_servers]", '[mcp_servers]\ndb = { command = "db" }',
    '[mcp_servers]\ndb.command = "db"', '[ "mcp_servers" . db ]\ncommand = "db"',
    '[mcp_servers.db]\ncommand = "db"\n[other]\n[mcp_servers.db.env]\nA = "1"',
)  # fmt: skip
TOML_TABLES = (
    "# ui\n[tui]\na = 1",
    "[[profile]]\nname = 'a'",
    '  [projects."/a b"]\n  x = 1',
    "# end",
)
HOOKS = {"SessionStart": [{"matcher": "", "hooks": [{"type": "command", "command": "echo hi"}]}]}
SERVERS = {
    "db": {"command": "db", "args": ["-v"]},
    "backstory": {"command": "backstory", "args": ["serve"]},
}
FILES = {
    ".claude/settings.json": ("claude", {"hooks": HOOKS, "permissions": {"allow": ["Bash(ls)"]}}),
    ".mcp.json": ("claude", {"mcpServers": SERVERS}),
    ".codex/hooks.json": ("codex", {"hooks": HOOKS}),
    ".codex/config.toml": (
        "codex",
        'model = "x"\n[mcp_servers.backstory]\ncommand = "backstory"\nargs = ["serve"]\n',
    ),
    ".cursor/hooks.json": ("cursor", {"version": 1, "hooks": {"stop": [{"command": "echo hi"}]}}),
    ".gemini/settings.json": ("gemini", {"hooks": HOOKS, "mcpServers": SERVERS}),
    ".vscode/mcp.json": ("copilot", {"servers": SERVERS}),
    "opencode.json": ("opencode", {"mcp": {"backstory": {"command": ["backstory", "serve"]}}}),
}


def commented(chance, value):
    """As JSON with a comment or a space between any two tokens, and some trailing commas."""
    text, before = "", "{"
    for token in re.findall(r'"(?:[^"\\]|\\.)*"|\w+|\S', json.dumps(value)):
        if token in "]}" and before not in "[{" and chance.random() < 0.3:
            text += chance.choice(GAPS) + ","
        text, before = text + chance.choice(GAPS) + token, token
    return text + chance.choice(GAPS)


def comments(text):
    return re.findall(r'/\* , " } \*/|// \] " ,|/\*\n\*/|/\*\*/', text)


def test_an_edit_keeps_every_value_and_comment_wherever_the_comments_stand():
    for chance in chances(300):
        with given(text := commented(chance, THEIRS)):
            document = Document(text, comments=True)
            document.put(("mcp", "ours"), {"k": [1]})
            document.append(("list",), "ours")
            both = {"mcp": THEIRS["mcp"] | {"ours": {"k": [1]}}, "list": [*THEIRS["list"], "ours"]}
            assert Document(document.text, comments=True).value == THEIRS | both
            document.delete(("mcp", "ours"))
            document.delete(("list", 3))
            assert Document(document.text, comments=True).value == THEIRS
            assert comments(document.text) == comments(text)


def test_any_layout_of_toml_gains_our_server_and_loses_it_again(tmp_path):
    entry = {"command": "backstory", "args": ["serve"]}
    server, grace = TomlServer(tmp_path, entry), StartupGrace(tmp_path)
    for chance in chances(100):
        parts = [
            *chance.sample(TOML_TOP, 3),
            chance.choice(TOML_SERVERS),
            *chance.sample(TOML_TABLES, 2),
        ]
        text = "\n".join(parts[: chance.randint(0, 6)]) + chance.choice(["", "\n"])
        with given(text := text.replace("\n", chance.choice(["\n", "\r\n"]))):
            theirs = {"mcp_servers": {}} | tomllib.loads(text)
            wired = grace.add(server.add(text))
            assert tomllib.loads(wired)["mcp_servers"] == theirs["mcp_servers"] | {
                "backstory": entry
            }
            assert grace.add(server.add(wired)) == wired
            unwired = server.remove(grace.remove(wired))
            assert {"mcp_servers": {}} | tomllib.loads(unwired) == theirs
            assert re.findall("# .*[^\r\n]", unwired) == re.findall("# .*[^\r\n]", text)


@pytest.mark.parametrize("name", FILES)
def test_a_damaged_file_is_wired_once_or_stops_init_with_nothing_changed(name, project):
    wirer, (host, sound) = Wirer(project), FILES[name]
    for chance in chances(25):
        if isinstance(sound, str) or chance.random() < 0.3:
            text = damaged_text(chance, sound if isinstance(sound, str) else json.dumps(sound))
        else:
            text = json.dumps(damaged_json(chance, sound))
        with given(text):
            path = wirer.put(name, saved(text))
            before = wirer.snapshot()
            if message := refusal(wirer.init, host, "project"):
                assert path.name in message
            else:
                before = wirer.snapshot()
                wirer.init(host, "project")
            assert wirer.snapshot() == before
            refusal(wirer.uninstall, host, "project")
