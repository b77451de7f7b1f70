"""What every host has in common."""

import pytest

from core import hosts


@pytest.mark.parametrize(
    ("name", "variable", "file"),
    [
        ("claude", "CLAUDE_CONFIG_DIR", "settings.json"),
        ("gemini", "GEMINI_CLI_HOME", ".gemini/settings.json"),
        ("opencode", "XDG_CONFIG_HOME", "opencode/plugins/backstory.js"),
    ],
)
def test_missing_hooks_are_found_in_a_settings_folder_that_was_moved(
    tmp_path, name, variable, file
):
    host = hosts.load(name)
    (path := tmp_path / "moved" / file).parent.mkdir(parents=True)
    path.write_text(f"backstory{host.hook_mark.format('session-start')}", "utf-8")
    assert "prompt" in host.lacks([str(tmp_path)], {variable: str(tmp_path / "moved")})
