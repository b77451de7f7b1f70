"""In each real client: a guard stops a command, and lines for the person stay from the model."""

import pytest

from tests.e2e.clients import CLIENTS

REASON = "Seeding by hand wipes the fixtures."
RULE = "From now on, always store prices as integer cents."


def runs_of(shop):
    path = shop / "ran.txt"
    return path.read_text("utf-8").split() if path.exists() else []


@pytest.fixture
def seed(shop):
    (shop / "seed.sh").write_text('echo "$1" >> ran.txt\necho "SEEDED-$1"\n', encoding="utf-8")


@pytest.mark.parametrize(
    ("name", "wired"), [*((name, name) for name in CLIENTS), ("copilot", "claude,copilot")]
)
def test_a_guarded_command_is_refused_with_its_reason_and_runs_when_repeated(
    client, backstory, shop, seed, name, wired
):
    agent = client(name)
    backstory("init", "--agent", wired)
    backstory("note", REASON, "--guard", "sh seed.sh once")
    backstory("note", "Production is not ours to seed.", "--guard", "sh *prod", "--enforce")
    once, never = agent.runs("cd . && env A=1 sh seed.sh once"), agent.runs("sh seed.sh prod")
    run = agent.turn(shop, RULE, once, once, never, never, options=agent.shell)

    assert runs_of(shop) == ["once"]
    assert run.sent(1).count(REASON) > run.sent(0).count(REASON)
    assert ["SEEDED-once" in run.sent(index) for index in (1, 2)] == [False, True]
    assert [each["refusals"] for each in backstory.json("guard")["results"]] == [1, 2]
    assert not any(line in run.sent(-1) for line in ("Backstory recalled", "Backstory noted"))
    assert "Backstory stopped" not in backstory("list", "--all")
    assert "Failing" not in backstory("context")


def test_claude_code_with_two_wirings_refuses_once_and_shows_its_lines(
    client, backstory, shop, seed
):
    agent = client("claude")
    for scope in ("local", "user"):
        backstory("init", "--scope", scope)
    backstory("note", REASON, "--guard", "sh seed.sh*")
    once = agent.runs("sh seed.sh once")
    shown = ("--output-format", "stream-json", "--verbose")
    run = agent.turn(shop, RULE, once, once, options=(*agent.shell, *shown))
    assert runs_of(shop) == ["once"] and "SEEDED" not in run.sent(1)
    assert "Backstory recalled 1 memory" in run.output and "Backstory noted" in run.output
