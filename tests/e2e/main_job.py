"""What Backstory is for, played through the real Claude Code."""

from tests.e2e.mock_model import Reply

INSTRUCTION = "From now on, always store prices as integer cents."
OLD, NEW = "Orders are stored in MongoDB.", "Orders are stored in SQLite."
NEXT_STEP = "clamp the total at zero"


def do_the_main_job(claude, project):
    """`project` is wired, and has a subdirectory `src`."""
    work = claude.turn(
        project,
        f"Add a discount to the cart. {INSTRUCTION}",
        claude.calls("memory_note", content=OLD, kind="decision", key="order-store"),
        claude.calls("memory_note", content=NEW, kind="decision", key="order-store"),
        Reply(f"Added the discount. Next I will {NEXT_STEP}."),
    )
    assert "mcp__backstory__memory_note" in [tool["name"] for tool in work.requests[0]["tools"]]
    claude.turn(project, "Thanks.", Reply("OK."), options=["--continue"])

    # The summary keeps nothing, so whatever the model knows afterwards came from memory.
    claude.turn(project, "/compact", Reply("<summary>Work.</summary>"), options=["--continue"])
    compacted = claude.turn(project, "Go on.", options=["--continue"]).sent()
    fresh = claude.turn(project / "src", "Hello.").sent()
    for sent in (compacted, fresh):
        assert NEW in sent
        assert INSTRUCTION in sent
        assert NEXT_STEP in sent
        assert "MongoDB" not in sent
