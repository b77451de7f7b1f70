"""In the real client, what the person and the team know is there on a repository's first day."""

from tests.scratch import git, make_repository

PERSONAL = "In all my repos, never add emojis to commit messages."
TEAM = "Database migrations must be reversible."
PRIVATE = "Always deploy the blog through zeppelin."


def test_first_session_in_a_fresh_clone_knows_a_personal_rule_and_a_linked_team_rule(
    client, backstory, shop, tmp_path
):
    agent = client("claude")
    blog, handbook = (make_repository(tmp_path / name) for name in ("blog", "handbook"))
    backstory("init", "--agent", "claude", cwd=blog)
    agent.turn(blog, f"{PERSONAL} {PRIVATE}")
    backstory("note", TEAM, "--kind", "constraint", "--share", cwd=handbook)
    backstory("note", "The zeppelin budget is secret.", cwd=handbook)

    git(tmp_path, "clone", "-q", shop, clone := tmp_path / "clone")
    backstory("init", "--agent", "claude", cwd=clone)
    backstory("link", handbook, cwd=clone)
    sent = agent.turn(clone, "Hello.").sent(0)
    assert f"(personal; said by the user): {PERSONAL}" in sent
    assert f"(linked: handbook): {TEAM}" in sent
    assert "zeppelin" not in sent
