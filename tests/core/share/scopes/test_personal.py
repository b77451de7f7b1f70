import gzip
from pathlib import Path

import pytest

from core.health import doctor, notices
from core.health.review import pending
from core.model.drafts import Draft
from core.model.errors import BadInput, NotAllowed
from core.model.records import Action, Actor, Kind, Origin, Scope, Status, Triple
from core.notes import moving, offers
from core.upkeep import backups
from core.worker import rounds

RULE = "Write commit messages in the imperative mood."
AGENT = Actor(Origin.AGENT, "claude", unattended=True, through_tools=True)


def test_personal_note_is_in_every_projects_digest_recall_and_search_marked_as_such(shop, blog):
    id = shop.note(RULE, personal=True)
    assert f"[{id[:8]}] note (personal): {RULE}" in blog.digest().text
    assert f"(personal): {RULE}" in blog.recall("what mood do commit messages take?")
    assert blog.recall("Rename the mailer module.") == ""
    answer = blog.search("commit messages mood").as_json()
    assert (answer["verdict"], answer["results"][0]["scope"]) == ("HIT", "personal")
    assert blog.do(lambda memory: memory.show(id[:8])).entry.scope is Scope.PERSONAL
    assert not blog.do(lambda memory: memory.project.folder)


def test_reading_creates_no_personal_store(shop, home):
    shop.note("Prices are cents.")
    shop.start(), shop.recall("prices"), shop.search("prices"), shop.texts(Scope.PERSONAL)
    shop.do(lambda memory: (pending(memory.ws, offers=True), doctor.examine(memory.ws)))
    shop.say("Scratch that. Look in all my repos for the mailer.")
    assert not (home / "personal").exists()


def test_on_one_slot_project_beats_personal_and_personal_beats_linked(shop, blog, handbook):
    handbook.note("Indent with eight spaces.", key="indent", share=True)
    shop.link(handbook)
    shop.note("Indent with tabs.", key="Indent", personal=True)
    assert shop.found("indent") == [("personal", "Indent with tabs.")]
    assert "eight" not in shop.digest().text + shop.recall("indent with eight spaces?")
    own = shop.note("Indent with two spaces.", key="indent")
    assert shop.found("indent") == [("project", "Indent with two spaces.")]
    assert "tabs" not in shop.digest().text and shop.digest().omitted == 0
    assert "tabs" in blog.digest().text
    shop.do(lambda memory: memory.act(own, Action.FORGET))
    assert "tabs" in shop.digest().text


def test_personal_memory_has_a_bounded_share_and_is_never_crowded_out(shop):
    for number in range(45):
        shop.note(f"Personal habit {number} concerns the tool named w{number}.", personal=True)
        shop.note(f"Project matter {number} concerns the module named m{number}.", importance=5)
    digest = shop.digest(budget=600)
    own = [line for line in digest.text.splitlines() if "(personal" in line]
    assert 0 < len("\n".join(own)) <= 600 and digest.tokens <= 600
    assert digest.omitted == 90 - len(digest.items)
    assert "named w0." in shop.digest(budget=600, query="w0").text
    assert shop.digest(budget=20_000).omitted == 0


def test_decisions_reach_a_personal_record_from_any_project(shop, blog):
    first = shop.note("Use tabs.", key="indent", personal=True)
    second = blog.note("Use spaces.", key="indent", personal=True)
    assert [each.id for each in shop.do(lambda memory: memory.history(first))] == [first, second]
    assert shop.do(lambda memory: memory.act(second, Action.PIN)).entry.state.pinned
    shop.do(lambda memory: memory.act(second, Action.FORGET))
    assert blog.digest().text == ""


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"share": True}, "not both"),
        ({"anchors": ("a.py",)}, "cite"),
        ({"kind": Kind.HANDOFF}, "work"),
    ],
)
def test_what_belongs_to_one_project_cannot_be_personal(shop, home, fields, cause):
    with pytest.raises(BadInput, match=cause):
        shop.note(RULE, personal=True, **fields)
    assert not (home / "personal").exists()


def test_a_key_names_the_nearest_scope_in_which_it_stands(shop):
    own = shop.note("Use tabs.", key="indent")
    personal = shop.note("Use spaces.", key="indent", personal=True)
    assert shop.do(lambda memory: memory.act("indent", Action.FORGET)).entry.id == own
    assert shop.do(lambda memory: memory.show("indent")).entry.id == personal


def test_a_write_supersedes_nothing_in_another_scope(shop):
    own, personal = shop.note("Use tabs."), shop.note(RULE, personal=True)
    with pytest.raises(BadInput, match="is project memory"):
        shop.note("Use spaces.", supersedes=(own,), personal=True)
    with pytest.raises(BadInput, match="is personal memory"):
        shop.note("Any mood will do.", supersedes=(personal,))


def test_a_record_moves_to_personal_and_back_without_its_history(shop, blog, home, holding):
    shop.note("The editor is zeppelin.", triple=Triple("editor", "is", "zeppelin"))
    id = shop.note(
        "The editor is vim.", triple=Triple("editor", "is", "vim"), tags=("a",), pin=True
    )
    moved = shop.do(lambda memory: moving.move(memory.ws, id, Scope.PERSONAL)).entry
    assert (moved.record.tags, moved.state.pinned, moved.record.kind) == (("a",), True, Kind.FACT)
    assert (shop.texts(Scope.PROJECT), blog.texts()) == ([], ["The editor is vim."])
    assert holding(home / "personal", "zeppelin") == []
    back = shop.do(lambda memory: moving.move(memory.ws, moved.id, Scope.PROJECT)).entry
    assert (shop.texts(Scope.PROJECT), blog.texts()) == (["The editor is vim."], [])
    assert (
        shop.do(lambda memory: moving.move(memory.ws, back.id, Scope.PROJECT)).action == "unchanged"
    )


def test_moving_a_shared_record_takes_nothing_from_the_team(shop, blog):
    id = shop.note(RULE, share=True)
    files = sorted(shop.folder.rglob("*.md"))
    receipt = shop.do(lambda memory: moving.move(memory.ws, id, Scope.PERSONAL))
    assert "The team keeps" in receipt.warnings[0] and sorted(shop.folder.rglob("*.md")) == files
    assert shop.digest().text.count(RULE) == blog.digest().text.count(RULE) == 1


@pytest.mark.parametrize("layer", ["user", "committed"])
def test_required_review_holds_personal_writes_and_no_project_waives_the_users(shop, blog, layer):
    shop.configure("review", "optional", "committed")
    shop.configure("review", "required", layer)
    entry = shop.do(lambda memory: memory.write(Draft(RULE, personal=True)), AGENT).entry
    assert entry.status is Status.PROPOSED
    assert RULE not in blog.digest().text + blog.recall("what mood do commit messages take?")
    with pytest.raises(NotAllowed):
        shop.do(lambda memory: memory.act(entry.id, Action.ACCEPT), AGENT)
    with pytest.raises(NotAllowed):
        shop.do(
            lambda memory: moving.move(memory.ws, entry.id, Scope.PROJECT), Actor(unattended=True)
        )
    assert [each.id for each in blog.do(lambda memory: pending(memory.ws)).proposals] == [entry.id]
    blog.do(lambda memory: memory.act(entry.id, Action.ACCEPT))
    assert RULE in blog.digest().text


def test_a_resumed_session_and_a_cursor_get_only_what_changed_in_personal_memory(shop, blog):
    shop.note("Prices are cents.")
    old, _ = blog.note("Use tabs.", key="indent", personal=True), blog.note(RULE, personal=True)
    assert "Use tabs." in shop.start() and shop.recall("commit messages mood") == ""
    cursor = shop.digest().since
    assert shop.start("resume") == shop.digest(since=cursor).text == ""
    blog.note("Use spaces.", key="indent", personal=True)
    for text in (shop.start("resume"), shop.digest(since=cursor).text):
        assert f"[{old[:8]}] note key=indent: superseded" in text
        assert "Use spaces." in text and RULE not in text


def test_a_rule_taught_in_several_projects_is_offered_until_it_is_personal(shop, blog):
    blog.note("Never force-push to main.")
    blog.note("The blog runs on zeppelin.")
    shop.note("Prices are cents.")
    receipt = shop.do(lambda memory: memory.write(Draft("Never force-push to main")))
    assert "taught in 2 projects" in receipt.warnings[-1]
    review = shop.do(lambda memory: pending(memory.ws, offers=True))
    assert [offer.entry.id for offer in review.offers] == [receipt.entry.id]
    assert shop.texts(Scope.PERSONAL) == []
    shop.do(lambda memory: moving.move(memory.ws, receipt.entry.id, Scope.PERSONAL))
    assert blog.do(lambda memory: offers.pending(memory.ws)) == []
    assert blog.digest().text.count("force-push") == 1


def test_looking_for_repeats_leaves_the_store_of_an_earlier_release_as_it_is(shop, home):
    (old := home / "proj_old_abcdefghijkl").mkdir(parents=True)
    kept = Path(__file__).parents[3] / "release" / "a6b3ac9" / "memory.db.gz"
    (old / "memory.db").write_bytes(before := gzip.decompress(kept.read_bytes()))
    shop.note("Never force-push to main.")
    assert [path.read_bytes() for path in old.iterdir()] == [before]


def test_a_rule_said_in_two_projects_is_offered_once_at_the_next_start(shop, blog):
    for each in (blog, shop):
        each.say("Always use pnpm, never npm.")
        each.in_session(lambda memory: offers.prepare(memory.ws))
    told = [each.do(lambda memory: notices.offer(memory.ws)) for each in (blog, shop, shop)]
    assert told[0] is told[2] is None and "--to personal" in told[1]


def test_a_damaged_personal_store_is_reported_skipped_and_mended_by_doctor(shop, home):
    shop.note("Prices are cents.")
    shop.note(RULE, personal=True)
    shop.do(lambda memory: backups.back_up(memory.personal.ws))
    shop.settle()
    (home / "personal" / "memory.db").write_bytes(b"not a database" * 400)
    assert "cents" in shop.digest().text and "damaged" in shop.warnings[0]
    assert shop.found("prices") and shop.warnings[0].startswith("Personal memory")
    shop.say("In all my repos, never use eval.")
    assert "never use eval" in shop.digest().text

    def levels(fix):
        checks = shop.do(lambda memory: doctor.examine(memory.ws, fix=fix))
        return [check.level for check in checks if check.name == "personal"]

    assert (levels(False), levels(True), levels(False)) == (["problem"], ["fixed"], ["ok"])
    assert RULE in shop.digest().text


def test_upkeep_backs_the_personal_store_up_by_itself(shop):
    shop.note(RULE, personal=True)
    while shop.do(lambda memory: rounds.in_server(memory.ws)):
        pass
    assert len(shop.do(lambda memory: backups.existing(memory.personal.project.folder))) == 1
