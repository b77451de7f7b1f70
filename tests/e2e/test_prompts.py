"""The server's prompts, as slash commands in the real Claude Code."""

WORDS = "we deploy on Tuesdays because support is staffed then"


def test_slash_command_gives_the_model_its_steps_and_every_word(client, backstory, shop):
    claude = client("claude")
    backstory("init")
    run = claude.turn(shop, f"/mcp__backstory__remember {WORDS}")
    assert "Call memory_note once for each point" in run.sent()
    assert f"<command-args>{WORDS}</command-args>" in run.sent()
