import shutil
from pathlib import Path

import pytest

from core.health import doctor
from core.health.review import pending
from core.learn.capture import Capture
from core.model.drafts import Draft
from core.model.errors import BadInput, NotAllowed
from core.model.records import Action, Actor, Kind, Scope
from core.notes import moving, saving
from core.recall import demand
from core.recall.search import semantics
from core.share import checking
from core.share.scopes import linking
from core.store.database import Database
from core.upkeep.purge import purging
from core.worker import rounds
from tests.scratch import git

RULE = "Database migrations must be reversible."


def state(folder):
    return {path: (path.stat().st_mtime_ns, path.stat().st_size) for path in folder.rglob("*")}


@pytest.fixture
def rule(shop, handbook):
    id = handbook.note(RULE, key="migrations", kind=Kind.CONSTRAINT, share=True)
    shop.link(handbook)
    return id


def test_shared_records_are_read_with_their_source_and_private_ones_never(
    shop, blog, handbook, rule, home, holding
):
    handbook.note("Migrations need no zeppelin at all.", key="migrations")
    assert f"(linked: handbook): {RULE}" in shop.digest().text
    assert "(linked: handbook)" in shop.recall("Must database migrations be reversible?")
    result = shop.search("reversible migrations").as_json()["results"][0]
    assert (result["id"], result["scope"], result["link"]) == (rule, "linked", str(handbook.folder))
    assert shop.found("zeppelin", include_all=True) == holding(home / "linked", "zeppelin") == []
    assert blog.texts() == []


def test_links_of_a_link_are_not_followed(shop, blog, rule):
    blog.link(shop)
    assert blog.texts() == []


def test_updates_supersessions_edits_and_removals_are_followed(shop, handbook, rule):
    shop.settle()
    new = handbook.note("Migrations only ever go forward.", key="migrations", share=True)
    assert "forward" in shop.digest().text and RULE not in shop.digest().text
    assert shop.found("reversible migrations") == [("linked", "Migrations only ever go forward.")]
    shop.settle()
    file = next(handbook.folder.rglob(f"*{new[:8]}.md"))
    file.write_text(file.read_text("utf-8").replace("forward", "onwards"), "utf-8")
    assert "onwards" in shop.recall("Do migrations only ever go onwards?")
    shop.settle()
    shutil.rmtree(handbook.folder / ".backstory")
    assert shop.digest().text == ""
    assert shop.texts(include_all=True) == shop.found("migrations", include_all=True) == []


def test_linked_records_rank_below_the_projects_own_and_take_spare_room(shop, handbook):
    for number in range(30):
        handbook.note(f"Deploy rule {number} covers service s{number}.", importance=5, share=True)
    shop.link(handbook)
    shop.note("Each deploy here needs a ticket, as the old runbook of the shop explains.")
    assert [scope for scope, _ in shop.found("deploy")][:2] == ["project", "linked"]
    text = shop.digest(budget=800).text
    assert text.index("ticket") < text.index("Deploy rule")
    for number in range(60):
        shop.note(f"Project matter {number} concerns the module named m{number}.", importance=1)
    assert 0 < shop.digest(budget=800).text.count("Deploy rule") < text.count("Deploy rule") / 2


def test_a_link_is_never_written_to(shop, handbook, rule):
    before = state(handbook.folder)
    changes = [
        lambda memory: memory.act(rule, Action.FORGET),
        lambda memory: memory.act(rule, Action.PIN),
        lambda memory: memory.revise(rule, Draft("No.")),
        lambda memory: memory.write(Draft("No.", supersedes=(rule,))),
        lambda memory: purging.purge(memory.ws, rule),
        lambda memory: saving.share(memory.ws, rule),
        lambda memory: saving.confirm(memory.ws, rule),
        lambda memory: moving.move(memory.ws, rule, Scope.PERSONAL),
    ]
    for change in changes:
        with pytest.raises(BadInput, match="only read"):
            shop.do(change)
    shop.start(), shop.search("migrations"), shop.note("Ours.", key="migrations", share=True)
    shop.do(
        lambda m: (
            demand.get(m.ws, [rule]),
            semantics.sync_others(m.ws),
            doctor.examine(m.ws, fix=True),
            rounds.in_server(m.ws),
        )
    )
    assert state(handbook.folder) == before


def test_nothing_committed_adds_a_link(shop, handbook):
    handbook.note(RULE, share=True)
    (shop.folder / ".backstory").mkdir()
    (shop.folder / ".backstory" / "links").write_text(str(handbook.folder), "utf-8")
    (shop.folder / ".backstory" / "config.toml").write_text(
        f"links = ['{handbook.folder}']", "utf-8"
    )
    assert shop.texts() == [] and "no setting" in shop.warnings[0]


def test_a_link_that_has_gone_is_reported_and_skipped_until_it_is_back(shop, handbook, rule):
    shop.note("Prices are cents.")
    shop.settle()
    away = shutil.move(handbook.folder, f"{handbook.folder}-away")
    assert "cents" in (text := shop.digest().text) and RULE not in text
    assert f"{handbook.folder} is gone" in shop.warnings[0]
    checks = shop.do(lambda memory: doctor.examine(memory.ws))
    assert [check.level for check in checks if check.name == "link"] == ["warning"]
    shutil.move(away, handbook.folder)
    assert RULE in shop.digest().text
    shutil.rmtree(handbook.folder)
    shop.do(lambda memory: linking.unlink(memory.ws, str(handbook.folder)))
    assert shop.texts() == ["Prices are cents."] and shop.warnings == []


def test_a_path_names_its_checkout_once_and_never_this_project(shop, handbook, rule, tmp_path):
    for path in (handbook.folder / ".backstory", handbook.folder / ".backstory" / "constraints"):
        shop.do(lambda memory, path=path: linking.link(memory.ws, str(path)))
    assert [(x.name, x.records) for x in shop.do(lambda m: linking.listed(m.ws))] == [
        ("handbook", 1)
    ]
    git(shop.folder, "worktree", "add", "-q", tmp_path / "tree")
    for path in (shop.folder, tmp_path / "tree", tmp_path / "absent", "", "a\nb"):
        with pytest.raises(BadInput):
            shop.do(lambda memory, path=path: linking.link(memory.ws, str(path)))


def test_a_broken_file_is_named_and_a_broken_cache_is_made_anew(shop, handbook, rule, home):
    (handbook.folder / ".backstory" / "bad.md").write_text("---\nformat: 99\n---\nx", "utf-8")
    shop.settle()
    assert RULE in shop.digest().text and "bad.md" in shop.warnings[0]
    next(home.glob("linked/*/card")).write_bytes(b"junk")
    assert RULE in shop.digest().text
    next(home.glob("linked/*/memory.db")).write_bytes(b"junk" * 2000)
    shop.digest()
    assert RULE in shop.digest().text


def test_a_proposal_is_one_uncommitted_file_without_the_projects_particulars(shop, handbook, rule):
    git(handbook.folder, "add", "-A"), git(handbook.folder, "commit", "-qm", "Rules")
    git(shop.folder, "switch", "-qc", "zeppelin")
    (shop.folder / "zeppelin.py").write_text("x = 1\n", "utf-8")
    id = shop.note("Migrations go forward only.", key="migrations", anchors=("zeppelin.py",))
    shop.configure("review", "required")
    with pytest.raises(NotAllowed):
        shop.do(lambda memory: moving.propose(memory.ws, id), Actor(unattended=True))
    done = shop.do(lambda memory: moving.propose(memory.ws, id, "handbook"))
    assert done.replaces == (rule,) and "zeppelin" not in Path(done.path).read_text("utf-8")
    assert [line[:2] for line in git(handbook.folder, "status", "-s").splitlines()] == ["??"]
    assert handbook.texts() == ["Migrations go forward only."]
    assert handbook.do(lambda memory: checking.check(memory.project)).ok
    assert shop.do(lambda memory: moving.propose(memory.ws, id)).action == "unchanged"


def test_an_observed_lesson_can_be_proposed(shop, handbook, rule):
    error = "Exit code 3\nfatal: SHOP_MODE is not set"
    shop.in_session(lambda memory: Capture(memory.ws).command("sh seed.sh", False, error))
    shop.in_session(
        lambda memory: Capture(memory.ws).command("env SHOP_MODE=local sh seed.sh", True)
    )
    lesson = shop.do(lambda memory: pending(memory.ws)).proposals[0]
    shop.do(lambda memory: moving.propose(memory.ws, lesson.id))
    assert lesson.record.is_lesson and lesson.record.text in handbook.texts()


def test_hooks_open_no_other_store_while_it_is_unchanged(shop, rule, monkeypatch):
    shop.note("Sign every commit.", personal=True)
    shop.settle()
    opened, connect = [], Database._connect
    monkeypatch.setattr(Database, "_connect", lambda db: (opened.append(db.path), connect(db)))
    assert RULE in shop.start() and shop.recall("Rename the mailer module.", "s2") == ""
    assert RULE in shop.recall("Are migrations reversible?", "s2") and len(set(opened)) == 1


def test_a_prompt_finds_a_new_record_a_lowly_one_and_the_heir_of_an_old_one(shop, handbook, rule):
    handbook.note("Invoices are archived as PDF files.", importance=1, share=True)
    for number in range(42):
        handbook.note(f"Deploy rule {number} covers service s{number}.", share=True)
    shop.settle()
    assert "PDF" in shop.recall("How are invoices archived?")
    handbook.note("Schema changes go forward only.", key="migrations", share=True)
    assert "forward only" in shop.recall("Must database migrations be reversible?")
    assert shop.recall("Rename the mailer module.") == ""
