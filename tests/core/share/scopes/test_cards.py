import re

from core.model import entries, guards, records
from core.model.drafts import guards_from
from core.share.scopes import cards
from core.upkeep.purge import purging


def test_a_guarded_memory_from_outside_is_in_the_digest(shop, handbook):
    (handbook.folder / "deploy.py").write_text("REGION = 'west'\n", "utf-8")
    guard = guards_from(["git push -f*"], enforce=True)
    handbook.note("Never force a push.", guards=guard, anchors=("deploy.py",), share=True)
    shop.link(handbook)
    shop.note(
        "Packages come from pnpm.", guards=guards_from(["npm i*"], enforce=False), personal=True
    )
    shop.settle()
    assert all(words in shop.start() for words in ("force a push", "from pnpm"))


def test_a_card_can_hold_every_class_that_an_entry_may():
    known = {**vars(records), **vars(entries), **vars(guards)}
    for each in cards._CLASSES.values():
        named = re.findall(r"\w+", " ".join(vars(each).get("__annotations__", {}).values()))
        assert {name for name in named if isinstance(known.get(name), type)} <= set(cards._CLASSES)


def test_a_purge_clears_what_a_killed_writer_left_of_a_card_or_a_log(shop, blog, home, holding):
    blog.note("Posts are Markdown.")
    id = shop.note("The client is called zq81xk for now.", personal=True)
    (given := next(home.glob("proj_blog*")) / "given").mkdir()
    for path in (home / "personal/.card.0a1b2c3d.tmp", given / ".s1.log.0a1b2c3d.tmp"):
        path.write_text("The client is called zq81xk for now.", "utf-8")
    shop.do(lambda memory: purging.purge(memory.ws, id))
    assert holding(home, "zq81xk") == []


def test_a_personal_purge_reaches_the_searches_that_projects_logged(shop, blog, home, holding):
    blog.note("Posts are Markdown.")
    blog.search("zq81xk4m")
    assert holding(home, "zq81xk4m")
    id = shop.note("The client is called zq81xk4m for now.", personal=True)
    shop.do(lambda memory: purging.purge(memory.ws, id))
    assert holding(home, "zq81xk4m") == []
