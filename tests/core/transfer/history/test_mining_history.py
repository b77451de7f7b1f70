from core.memory.context import Request
from tests.scratch import commit, git

CACHE = "Cache prices in Redis\n\nWe chose Redis because the database was too slow at noon."
LEAK = "Tenants saw each other's prices."
RETRY = "Fix retries\n\nCards were charged twice because the key was made anew on each try."


def revert(project, target, reason=LEAK):
    message = f'Revert "Cache prices in Redis"\n\nThis reverts commit {target}.\n\n{reason}'
    return commit(project, message, {"prices.py": "old\n", "cache.py": None}, "2024-04-01")


def test_a_revert_carries_its_reason_commit_date_and_files_and_ends_what_it_reverts(
    memory, project
):
    cached = commit(project, CACHE, {"prices.py": "new\n", "cache.py": "x\n"})
    commit(project, "Add a page", {"page.py": "x\n"})
    reverted = revert(project, cached)
    history = memory.transfer.mine_history()
    assert (history.commits, dict(history.found)) == (4, {"reverts": 1, "decisions": 1})
    (entry,) = memory.entries()
    shown = entry.as_json()
    assert shown["text"].endswith(f"(commit {reverted[:7]}, 2024-04-01)\n{LEAK}")
    assert (shown["provenance"]["commit"], shown["anchors"]) == (reverted, ["prices.py"])
    assert shown["valid_from"].startswith("2024-04-01")
    assert memory.show(shown["supersedes"][0]).entry.record.ref == cached


def test_a_later_run_reads_only_new_commits_and_a_bare_revert_ends_an_earlier_run_s(
    memory, project
):
    cached = commit(project, CACHE, {"prices.py": "new\n", "cache.py": "x\n"})
    memory.transfer.mine_history()
    assert memory.transfer.mine_history().commits == 0
    revert(project, cached, "")
    assert memory.transfer.mine_history().commits == 1
    (entry,) = memory.entries()
    assert entry.record.text.endswith("No reason was given.")


def test_a_rewritten_commit_replaces_its_earlier_self_even_when_that_is_gone(memory, project):
    commit(project, RETRY, {"pay.py": "1\n"})
    memory.transfer.mine_history()
    (project / "pay.py").write_text("2\n", encoding="utf-8")
    git(project, "commit", "-qa", "--amend", "--no-edit")
    git(project, "reflog", "expire", "--expire=now", "--all")
    git(project, "gc", "-q", "--prune=now")
    memory.transfer.mine_history()
    assert [e.record.ref for e in memory.entries()] == [git(project, "rev-parse", "HEAD")]


def test_files_are_cited_under_todays_names_and_code_that_is_gone_is_left_out(memory, project):
    commit(project, RETRY, {"pay.py": "def pay(): ...\n"})
    commit(project, CACHE, {"cache.py": "x\n"})
    commit(project, "Move", {"pay.py": None, "bill ing/zahlé.py": "def pay(): ...\n"})
    commit(project, "Drop it", {"cache.py": None})
    memory.transfer.mine_history()
    (entry,) = memory.code.anchored_to(["bill ing/zahlé.py"])
    assert [entry.id] == [each.id for each in memory.entries()]


def test_secrets_are_redacted_and_a_purged_commit_stays_out_of_a_deepened_clone(
    backstory, project, tmp_path
):
    commit(project, CACHE, {"cache.py": "x\n"})
    commit(project, f"{RETRY} It used ghp_{'a1B2c3' * 6}.", {"pay.py": "x\n"})
    git(tmp_path, "clone", "-q", "--depth=1", project.as_uri(), clone := tmp_path / "clone")
    assert "shallow" in backstory.run("mine", "--git", cwd=clone).stderr
    (record,) = backstory.json("list", cwd=clone)["results"]
    assert "[REDACTED]" in record["text"]
    backstory("forget", record["id"], "--purge", "--yes", cwd=clone)
    git(clone, "fetch", "-q", "--unshallow")
    backstory("mine", "--git", cwd=clone)
    assert [r["text"][:5] for r in backstory.json("list", cwd=clone)["results"]] == ["Cache"]


def test_a_digest_has_a_few_commits_and_a_revert_before_newer_ones(memory, project):
    revert(project, commit(project, CACHE, {"cache.py": "x\n"}))
    for number in range(12):
        commit(project, f"{RETRY} ({number})", {"pay.py": f"{number}\n"}, f"2024-06-{number + 10}")
    memory.transfer.mine_history()
    digest = memory.context.digest(Request())
    assert (len(digest.items), digest.omitted, LEAK in digest.text) == (8, 5, True)


def test_a_dry_run_makes_no_store_and_a_folder_without_git_is_told_so(backstory, project, home):
    commit(project, f"{RETRY} It used ghp_{'a1B2c3' * 6}.", {"pay.py": "x\n"})
    said = backstory("mine", "--git", "--dry-run")
    assert "0 reverts, 1 cause and 0 decisions" in said
    assert "ghp_" not in said + backstory("mine", "--git", "--dry-run", "--json")
    assert not home.exists()
    assert "not in a git repository" in backstory.error("mine", "--git", cwd=home.parent / "user")
