import pytest

from core.model.records import Action
from core.recall import anchored, changes
from core.recall.page import Request
from core.recall.search.prompt_matches import PromptMatches
from core.transfer import importing
from core.transfer.history import mining
from core.transfer.reports import silent
from core.transfer.rows import Row
from core.transfer.source import Format, Source
from tests.scratch import commit, git

CACHE = "Cache prices in Redis\n\nWe chose Redis because the database was too slow at noon."
HASH = "Change the default hash to SHA-512\n\nWe chose it because SHA-1 has known collisions."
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
    history = mining.mine(memory.ws)
    assert (history.commits, dict(history.found)) == (4, {"reverts": 1})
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
    mining.mine(memory.ws)
    assert mining.mine(memory.ws).commits == 0
    revert(project, cached, "")
    assert mining.mine(memory.ws).commits == 1
    assert memory.entries() == []


def test_a_rewritten_commit_replaces_its_earlier_self_even_when_that_is_gone(memory, project):
    commit(project, RETRY, {"pay.py": "1\n"})
    mining.mine(memory.ws)
    (project / "pay.py").write_text("2\n", encoding="utf-8")
    git(project, "commit", "-qa", "--amend", "--no-edit")
    git(project, "reflog", "expire", "--expire=now", "--all")
    git(project, "gc", "-q", "--prune=now")
    mining.mine(memory.ws)
    assert [e.record.ref for e in memory.entries()] == [git(project, "rev-parse", "HEAD")]


def test_files_are_cited_under_todays_names_and_code_that_is_gone_is_left_out(memory, project):
    commit(project, RETRY, {"pay.py": "def pay(): ...\n"})
    commit(project, CACHE, {"cache.py": "x\n"})
    commit(project, "Move", {"pay.py": None, "bill ing/zahlé.py": "def pay(): ...\n"})
    commit(project, "Drop it", {"cache.py": None})
    mining.mine(memory.ws)
    (entry,) = anchored.anchored_to(memory.ws, ["bill ing/zahlé.py"])
    assert [entry.id] == [each.id for each in memory.entries()]


def test_secrets_are_redacted_and_a_purged_commit_stays_out_of_a_deepened_clone(
    backstory, project, tmp_path
):
    commit(project, CACHE, {"cache.py": "x\n"})
    commit(project, f"{RETRY} It used ghp_{'a1B2c3' * 6}.", {"pay.py": "x\n"})
    git(tmp_path, "clone", "-q", "--depth=2", project.as_uri(), clone := tmp_path / "clone")
    assert "shallow" in backstory.run("mine", "--git", cwd=clone).stderr
    (record,) = backstory.json("list", cwd=clone)["results"]
    assert "[REDACTED]" in record["text"]
    backstory("forget", record["id"], "--purge", "--yes", cwd=clone)
    git(clone, "fetch", "-q", "--unshallow")
    backstory("mine", "--git", cwd=clone)
    assert [r["text"][:5] for r in backstory.json("list", cwd=clone)["results"]] == ["Cache"]


def test_a_digest_has_no_commit_unless_it_is_pinned_or_asked_for(memory, project):
    commit(project, RETRY, {"pay.py": "key = order.id\n"})
    mining.mine(memory.ws)
    assert changes.digest_for(memory.ws, Request()).text == ""
    assert "twice" in changes.digest_for(memory.ws, Request(query="charged cards")).text
    memory.act(memory.entries()[0].id, Action.PIN)
    assert "twice" in changes.digest_for(memory.ws, Request()).text


def hashing(project):
    """A change of default, whose changelog and test outlast it."""
    commit(project, "Sign", {"sign.py": "import hashlib\nDIGEST = hashlib.sha1\n"})
    files = {
        "sign.py": "import hashlib\nDIGEST = hashlib.sha512\n",
        "CHANGES.md": "The default is SHA-512.\nTokens are longer.\n",
        "tests/test_sign.py": "def test_sha512():\n    assert sign('a')\n",
    }
    commit(project, HASH, files)


def given(memory, path):
    prompted = PromptMatches(memory.ws, "change the default hash, SHA-1 collisions").notes(set(), 3)
    return len(anchored.anchored_to(memory.ws, [path])), len(prompted)


@pytest.mark.parametrize(
    "later",
    [
        "DIGEST = hashlib.sha1\n",
        "DIGEST = hashlib.sha1\nFALLBACK = hashlib.sha512\n",
        "DIGEST = hashlib.blake2b\n",
    ],
)
def test_a_decision_that_a_later_commit_undid_is_not_given_and_the_next_run_ends_it(
    memory, project, later
):
    hashing(project)
    mining.mine(memory.ws)
    assert given(memory, "sign.py") == (1, 1)
    commit(project, "Tidy", {"sign.py": f"import hashlib\n{later}"})
    assert given(memory, "sign.py") == (0, 0)
    mining.mine(memory.ws)
    assert memory.entries() == []


def test_a_decision_that_was_undone_before_mining_is_not_stored(memory, project):
    hashing(project)
    commit(project, "Tidy", {"sign.py": "import hashlib\nDIGEST = hashlib.sha1\n"})
    assert not mining.mine(memory.ws).found and memory.entries() == []


def test_a_decision_outlasts_a_formatter_and_a_visit_to_a_branch_that_never_had_it(memory, project):
    hashing(project)
    commit(project, "Tidy", {"sign.py": "import hashlib\n\nDIGEST=hashlib.sha512\n"})
    mining.mine(memory.ws)
    git(project, "checkout", "-qb", "old", "HEAD~2")
    mining.mine(memory.ws)
    assert given(memory, "sign.py") == (0, 0)
    git(project, "checkout", "-q", "-")
    assert given(memory, "sign.py") == (1, 1)


def test_in_a_long_file_a_commit_comes_only_with_the_lines_that_it_wrote(memory, project):
    text = "".join(f"step_{number}()\n" for number in range(300))
    commit(project, "Add steps", {"pay.py": text})
    text = text.replace("step_200()", "key = order.id")
    commit(project, RETRY, {"pay.py": text})
    mining.mine(memory.ws)

    def after_editing(line, read=None):
        (project / "pay.py").write_text(text.replace(line, "edited()"), encoding="utf-8")
        return len(anchored.anchored_to(memory.ws, ["pay.py"], read))

    assert [after_editing(x) for x in ("none", "step_20()", "step_201()", "key =")] == [0, 0, 1, 1]
    assert [after_editing("none", range(at, at + 40)) for at in (10, 180)] == [0, 1]


def test_a_commit_that_changed_many_files_comes_with_none_of_them(memory, project):
    commit(project, RETRY, {f"pay{number}.py": "key = order.id\n" for number in range(8)})
    mining.mine(memory.ws)
    assert memory.entries() and anchored.anchored_to(memory.ws, ["pay0.py"]) == []


def test_a_revert_warns_until_what_it_undid_is_done_again(memory, project):
    revert(project, commit(project, CACHE, {"prices.py": "new\n", "cache.py": "x\n"}))
    mining.mine(memory.ws)
    commit(project, "Rewrite", {"prices.py": "other\n"})
    assert len(anchored.anchored_to(memory.ws, ["prices.py"])) == 1
    commit(project, "Again", {"prices.py": "new\n", "cache.py": "x\n"})
    assert anchored.anchored_to(memory.ws, ["prices.py"]) == []


def test_a_revert_without_a_reason_that_format_2_stored_is_not_given(memory, project):
    reverted = revert(
        project, commit(project, "Cache", {"prices.py": "new\n", "cache.py": "x"}), ""
    )
    text = f'Revert "Cache" (commit {reverted[:7]}, 2024-04-01)\nNo reason was given.'
    row = Row("commit", text, ref=reverted, tags=("revert",), paths=("prices.py",))
    part = Format("git", lambda _: True, lambda _: [row]), Source(project)
    importing.run(memory.ws, [part], importing.Options(), silent)
    assert memory.entries() and anchored.anchored_to(memory.ws, ["prices.py"]) == []
    mining.mine(memory.ws)
    assert memory.entries() == []


@pytest.mark.parametrize(
    ("option", "word", "stored", "cure"),
    [
        ("--depth=3", "shallow", 0, ["--unshallow"]),
        ("--filter=blob:none", "partial", 1, ["--refetch", "--no-filter"]),
        ("--filter=tree:0", "partial", 0, ["--refetch", "--no-filter"]),
    ],
)
def test_a_cut_down_clone_says_so_and_its_advice_gives_what_a_whole_one_does(
    open_memory, project, tmp_path, option, word, stored, cure
):
    cart = "".join(f"step_{number}()\n" for number in range(30))
    commit(project, "Start", {"pay.py": "key = new()\n", "cart.py": cart})
    commit(project, RETRY, {"pay.py": "key = order.id\n"})
    commit(project, "Move", {"pay.py": None, "bill.py": "key = order.id\n"})
    commit(project, "Move", {"cart.py": None, "basket.py": f"{cart}more()\n"})
    for setting in ("allowFilter", "allowAnySHA1InWant"):
        git(project, "config", f"uploadpack.{setting}", "true")
    git(tmp_path, "clone", "-q", option, project.as_uri(), clone := tmp_path / "clone")
    memory = open_memory(clone)
    assert word in mining.mine(memory.ws).report.warnings[0]
    assert len(memory.entries()) == stored
    git(clone, "fetch", "-q", *cure)
    assert mining.mine(memory.ws).report.warnings == []
    assert [e.as_json()["anchors"] for e in anchored.anchored_to(memory.ws, ["bill.py"])] == [
        ["bill.py"]
    ]


def test_a_dry_run_makes_no_store_and_a_folder_without_git_is_told_so(backstory, project, home):
    commit(project, f"{RETRY} It used ghp_{'a1B2c3' * 6}.", {"pay.py": "x\n"})
    said = backstory("mine", "--git", "--dry-run")
    assert "0 reverts, 1 cause and 0 decisions" in said
    assert "ghp_" not in said + backstory("mine", "--git", "--dry-run", "--json")
    assert not home.exists()
    assert "not in a git repository" in backstory.error("mine", "--git", cwd=home.parent / "user")


def test_a_hook_gives_a_commit_as_dated_history_with_the_part_of_a_file_that_it_wrote(
    backstory, project
):
    text = "".join(f"step_{number}()\n" for number in range(300))
    commit(project, "Add steps", {"pay.py": text})
    commit(project, RETRY, {"pay.py": text.replace("step_200()", "key = order.id")}, "2024-05-06")
    backstory("mine", "--git")

    def reading(offset):
        part = {"file_path": str(project / "pay.py"), "offset": offset, "limit": 40}
        return backstory.hook("file-touch", "one", tool_name="Read", tool_input=part)

    assert not reading(10)
    told = reading(180)
    assert "] history" in told and "2024-05-06" in told
