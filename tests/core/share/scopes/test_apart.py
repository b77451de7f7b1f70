"""Nothing but personal memory crosses between projects, and that is never copied into one."""

from pathlib import Path

import pytest

from core.health.review import pending
from core.model.records import Kind, Scope
from core.notes import moving, offers
from core.recall import demand
from core.recall.search import semantics
from core.recall.search.answers import Query
from core.share.scopes import outer
from core.transfer import archive, document, sources
from core.upkeep import backups
from core.upkeep.purge import purging
from core.worker import rounds
from tests.scratch import Command, git

WORDS = {"shop": "shopword", "blog": "blogword", "personal": "ownword", "link": "teamword"}


@pytest.fixture
def used(shop, blog, handbook, tmp_path):
    """Each scope has its own word, and both projects have read, searched and saved all they can."""
    shop.configure("personal_folder", str(tmp_path / "dotfiles"))
    handbook.note("The teamword rule holds.", share=True)
    handbook.note("The hiddenword rule is private.")
    for each, word in ((shop, "shopword"), (blog, "blogword")):
        git(each.folder, "switch", "-qc", word)
        each.link(handbook)
        each.configure("share", "true")
        each.note(f"The {word} rule is shared.")
        each.note(f"The {word} rule is private.", share=False)
        each.note(f"Working on the {word} rule.", kind=Kind.HANDOFF)
        each.note("The ownword rule holds.", personal=True)
        each.say(f"Always obey the {word} rule. In all my repos, never say ownword aloud.")
    for each in (shop, blog):
        each.settle(), each.start(session="s2"), each.recall("Which rule holds?", "s3")
        each.do(lambda m: demand.get(m.ws, [hit.entry.id for hit in m.search(Query("rule")).hits]))
        each.in_session(lambda memory: offers.prepare(memory.ws))
        each.do(
            lambda m: (
                pending(m.ws, offers=True),
                semantics.sync_others(m.ws),
                rounds.in_server(m.ws),
            )
        )
        each.do(lambda memory: (backups.back_up(memory.ws), backups.back_up(memory.personal.ws)))


def words_in(text):
    return {word for word in (*WORDS.values(), "hiddenword") if word in text}


def words_under(*folders):
    files = (path for folder in folders for path in Path(folder).rglob("*") if path.is_file())
    return words_in(b"\0".join(path.read_bytes() for path in files).decode("latin-1"))


def test_a_project_is_shown_its_own_the_personal_and_the_linked_and_no_more(used, shop):
    shown = [
        shop.start(session="s9"),
        shop.recall("the blogword rule and the hiddenword rule", "s8"),
        shop.found("blogword hiddenword rule", k=50, include_all=True),
        shop.texts(include_all=True),
        shop.do(lambda memory: pending(memory.ws, offers=True).as_json()),
    ]
    assert words_in(str(shown)) == {"shopword", "ownword", "teamword"}


def test_stores_backups_and_shared_files_hold_only_their_own_scope(used, shop, home, tmp_path):
    store = shop.do(lambda memory: memory.project.folder)
    assert list(Path(store).glob("backups/*.db")) and list(home.glob("personal/backups/*.db"))
    assert words_under(store, shop.folder) == {"shopword"}
    assert words_under(home / "personal", tmp_path / "dotfiles") == {"ownword"}
    assert words_under(home / "linked") == {"teamword"}


def test_an_export_holds_one_scope_and_a_personal_one_restores(used, shop, place, tmp_path):
    def exported(memory):
        both = [*archive.lines(memory.ws), *document.lines(memory.ws, include_all=True)]
        return "\n".join(both)

    assert words_in(shop.do(exported)) == {"shopword"}
    assert words_in(shop.do(lambda memory: exported(memory.personal))) == {"ownword"}
    data = shop.do(lambda memory: "\n".join(archive.lines(memory.personal.ws))).encode()
    laptop = place("laptop", home=tmp_path / "laptop-data")
    laptop.do(lambda memory: sources.import_path(memory.personal.ws, "own.jsonl", data=data))
    assert "The ownword rule holds." in laptop.digest().text
    assert words_under(laptop.folder) == set() and laptop.texts(Scope.PROJECT) == []


def test_purging_personal_records_leaves_no_byte_anywhere(used, shop, blog, tmp_path):
    assert "ownword" in Command(shop.folder).hook("session-start", source="startup")
    for entry in blog.do(lambda memory: outer.entries(memory.ws, Scope.PERSONAL, include_all=True)):
        blog.do(lambda memory, id=entry.id: purging.purge(memory.ws, id))
    assert "ownword" not in words_under(tmp_path)


def test_a_purge_in_a_linked_repository_clears_the_readers_too(used, shop, handbook, tmp_path):
    id = shop.do(lambda memory: outer.entries(memory.ws, Scope.LINKED))[0].id
    handbook.do(lambda memory: purging.purge(memory.ws, id))
    assert "teamword" not in words_under(tmp_path)


def test_a_purge_that_is_pulled_into_a_link_clears_its_cache(shop, place, home, tmp_path):
    teammate = place("handbook", home=tmp_path / "their-data")
    id = teammate.note("The teamword rule holds.", share=True)
    shop.link(teammate), shop.settle()
    assert "teamword" in Command(shop.folder).hook("session-start", source="startup")
    teammate.do(lambda memory: purging.purge(memory.ws, id))
    assert shop.digest().text == ""
    while shop.do(lambda memory: rounds.in_server(memory.ws)):
        pass
    assert words_under(home) == set()


def test_a_purge_in_one_project_leaves_the_same_words_in_another(shop, blog):
    id, _ = shop.note("Never say zeppelin."), blog.note("Never say zeppelin.")
    shop.do(lambda memory: purging.purge(memory.ws, id))
    assert blog.texts() == ["Never say zeppelin."]


def test_a_purge_follows_a_record_to_where_its_moves_left_it(shop, blog, tmp_path):
    first = shop.note("The shopword rule holds.")
    shop.do(lambda memory: backups.back_up(memory.ws))
    second = shop.do(lambda memory: moving.move(memory.ws, first, Scope.PERSONAL)).entry.id
    third = blog.do(lambda memory: moving.move(memory.ws, second, Scope.PROJECT)).entry.id
    blog.do(lambda memory: purging.purge(memory.ws, third))
    assert words_under(tmp_path) == set()


def test_a_purge_says_where_a_moved_record_still_stands(shop):
    first = shop.note("The shopword rule holds.")
    second = shop.do(lambda memory: moving.move(memory.ws, first, Scope.PERSONAL)).entry.id
    assert second[:8] in shop.do(lambda memory: purging.purge(memory.ws, first)).warnings[0]
