"""Team memory from outside: the real command, hooks, server and git."""

import asyncio
import json
import os

from mcp import Client, StdioServerParameters

from tests.core.share.checkouts import Checkout
from tests.scratch import LAUNCH, git


def test_two_people_three_branches_and_a_worktree(project, home, clock, backstory):
    def run(person, *arguments):
        return backstory.json(*arguments, cwd=person.root, env={"BACKSTORY_HOME": str(person.home)})

    def hook(person, event, session, **payload):
        env = {"BACKSTORY_HOME": str(person.home)}
        return backstory.hook(event, session, person.root, env, **payload)

    def decide(person, text):
        saved = run(person, "note", text, "--key", "queue", "--kind", "decision")
        person.commit()
        return saved["id"]

    def found(person):
        results = run(person, "search", "job queue", "--kind", "decision")["results"]
        return sorted((one["text"].split()[-1], *one["flags"]) for one in results)

    first = Checkout(project, home, clock)
    backstory("init", "--agent", "claude", "--share")
    decide(first, "The job queue is Redis")

    second = first.clone("dev-b")
    assert "The job queue is Redis" in hook(second, "session-start", "s1")
    run(second, "note", "use the blue runner", "--private")
    second.git("switch", "-qc", "try-sqs")
    theirs = decide(second, "The job queue is SQS")

    worktree = first.worktree("try-postgres")
    decide(worktree, "The job queue is Postgres")
    assert (found(first), found(worktree)) == ([("Redis",)], [("Postgres",)])

    first.git("merge", "-q", "try-postgres")
    second.git("pull", "-q", "--rebase", "origin", "main")
    assert found(second) == [("Postgres", "disputed"), ("SQS", "disputed")]
    for shown in (
        hook(second, "session-start", "s2"),
        backstory.run("check", cwd=second.root).stdout,
    ):
        assert all(word in shown for word in ("dev-a", "try-postgres", "dev-b", "try-sqs")), shown

    run(second, "accept", theirs)
    assert "uncommitted" in hook(second, "session-start", "s3")
    assert "uncommitted" not in hook(second, "session-start", "s4")
    second.commit()
    first.pull(second)
    recalled = hook(first, "prompt", "s5", prompt="What is the job queue?")
    assert "SQS" in recalled and "Postgres" not in recalled
    assert (found(first), found(worktree)) == ([("SQS",)], [("Postgres",)])
    assert run(first, "check")["ok"]

    second.git("switch", "-q", "main")
    run(second, "sync")
    assert second.truth() == ["The job queue is Redis", "use the blue runner"]
    assert run(second, "show", theirs)["status"] == "elsewhere"


def test_a_running_server_follows_the_checkout(project, home, clock):
    dev = Checkout(project, home, clock)

    async def session():
        server = StdioServerParameters(
            command=LAUNCH[0], args=[*LAUNCH[1:], "serve"], cwd=project, env=dict(os.environ)
        )
        async with Client(server) as client:

            async def call(tool, **arguments):
                return (await client.call_tool(tool, arguments)).content[0].text

            await call("memory_note", content="The queue is Redis", key="queue", share=True)
            dev.commit()
            git(project, "switch", "-qc", "feature")
            await call("memory_note", content="The queue is SQS", key="queue", share=True)
            dev.commit()
            git(project, "switch", "-q", "main")
            dev.put("broken.md", "<<<<<<< HEAD\n")
            on_main = await call("memory_search", query="queue")
            return on_main, await call("memory_note", content="The queue is mine", key="queue")

    on_main, private = asyncio.run(session())
    assert "Redis" in on_main and "SQS" not in on_main
    assert "broken.md" in on_main
    assert "for you alone" in private


def test_share_puts_a_private_note_in_the_folder(project, backstory):
    id = backstory.json("note", "Use Postgres")["id"]
    assert backstory.json("share", id[:8])["id"] == id
    assert (project / ".backstory" / "notes" / f"use-postgres-{id[:8]}.md").is_file()
    assert "No memory starts with" in backstory.error("share", "zzzzzzzz")


def test_check_names_bad_files_secrets_and_disputes_and_makes_no_store(project, home, backstory):
    dev = Checkout(project, home, None)
    token = "ghp_" + "a1B2c3D4e5" * 3 + "f6G7h8"
    dev.put("good.md", "---\nkey: stripe-api-key-rotation-2031\n---\nRotate it yearly\n")
    assert backstory("check") == "1 shared file, and nothing wrong.\n"
    dev.put("broken.md", "---\nkind: decision\n")
    dev.put("leak.md", f"---\n# {token}\nkind: note\n---\nCI has a token\n")
    dev.put("config.toml", 'embedder = "ollama"\n')
    for name in ("Redis", "SQS"):
        dev.put(f"{name}.md", f"---\nkey: queue\n---\nUse {name}\n")

    done = backstory.run("check", "--json")
    assert done.returncode == 1
    assert done.stderr == "backstory: The shared memory has 3 problems and 1 open dispute.\n"
    report = json.loads(done.stdout)
    paths = [problem["path"].removeprefix(".backstory/") for problem in report["problems"]]
    assert paths == ["broken.md", "config.toml", "leak.md"]
    [sides] = report["disputes"]
    assert {side["path"] for side in sides} == {".backstory/Redis.md", ".backstory/SQS.md"}
    assert token not in done.stdout
    assert not home.exists() and not (project / ".git" / "backstory-id").exists()


def test_check_ignores_the_store_and_its_private_overrides(project, home, clock, backstory):
    dev = Checkout(project, home, clock)
    for name in ("Redis", "SQS"):
        dev.put(f"{name}.md", f"---\nkey: queue\n---\nUse {name}\n")
    dev.decide("Use Postgres", share=False)
    next(home.glob("proj_*/memory.db")).write_bytes(b"damaged" * 100)
    assert "has 1 open dispute" in backstory.error("check")


def test_doctor_lists_uncommitted_shared_memory(backstory):
    id = backstory.json("note", "Use Postgres", "--share")["id"]
    assert f"use-postgres-{id[:8]}.md" in backstory("doctor")
