"""Making anchors, listing the stale, and confirming."""

import subprocess
import sys
import time

import pytest

from core.model.drafts import Draft
from core.model.errors import BadInput
from core.model.ids import new_id
from core.model.records import Action, Anchor, Kind
from core.notes import saving
from core.recall import anchored
from core.store.commit import commit
from core.store.freshness import BEHIND
from tests.scratch import FROM_SOURCE, git

TOTAL = "src/cart.py::total"


def places(entry):
    return [one.place for one in entry.sightings]


def change_total(tree):
    tree.edit("src/cart.py", "math.ceil", "math.ceil(1) * math.ceil")


def loads_the_parser(project, statement):
    script = (
        "import sys; from core.api import Memory; from core.model.drafts import Draft\n"
        "from core.recall.anchored import stale\n"
        f"memory = Memory({str(project)!r}); {statement}; print('tree_sitter' in sys.modules)"
    )
    done = subprocess.run(
        [sys.executable, "-c", FROM_SOURCE + script], capture_output=True, check=True
    )
    return done.stdout.strip() == b"True"


@pytest.mark.parametrize(
    ("spec", "place"),
    [
        ("./src/../src/cart.py", "src/cart.py"),
        ("src\\cart.py::total()", TOTAL),
        ("{root}/src/cart.py::total", TOTAL),
        ("src/cart.py::add", "src/cart.py::Cart.add"),
        ("src/cart.py::Cart::add", "src/cart.py::Cart.add"),
        ("src/cart.py:10", TOTAL),
        ("src/cart.py:total", TOTAL),
        ("src/", "src"),
    ],
)
def test_an_anchor_is_taken_as_people_write_it(tree, spec, place):
    assert tree.state(tree.cite(spec.format(root=tree.root))) == ("fresh", place)


def test_a_path_is_tried_from_the_working_directory_first(tree, monkeypatch):
    monkeypatch.chdir(tree.root / "src")
    assert tree.state(tree.cite("cart.py")) == ("fresh", "src/cart.py")
    assert tree.state(tree.cite(TOTAL)) == ("fresh", TOTAL)


@pytest.mark.parametrize("spec", ["../other.py", "{outside}::f", "link.py", "~/a.py", "C:\\a.py"])
def test_a_path_outside_the_project_is_refused_and_nothing_is_made(tree, tmp_path, spec):
    (outside := tmp_path / "other.py").write_text("def f(): ...\n", encoding="utf-8")
    (tree.root / "link.py").symlink_to(outside)
    with pytest.raises(BadInput, match="outside the project"):
        tree.cite(spec.format(outside=outside))
    assert not tree.memory.project.has_store


@pytest.mark.parametrize(
    ("spec", "place", "warning"),
    [
        ("src/later.py", "src/later.py", "There is no file"),
        ("src/cart.py::totl", "src/cart.py", "Did you mean total"),
        ("notes.txt::intro", "notes.txt", "whole file is cited"),
    ],
)
def test_an_anchor_that_cannot_be_made_as_asked_warns_and_loses_nothing(tree, spec, place, warning):
    tree.write("notes.txt", "intro")
    receipt = tree.memory.write(Draft("Mind this", anchors=(spec,)))
    assert (places(receipt.entry), receipt.entry.stale) == ([place], None)
    assert warning in receipt.warnings[0]


def test_an_ambiguous_symbol_is_refused_with_the_choices(tree):
    tree.write("a.py", "class A:\n  def run(): ...\nclass B:\n  def run(): ...\n")
    with pytest.raises(BadInput, match=r"A\.run, B\.run"):
        tree.cite("a.py::run")


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Prices in src/cart.py are in cents.", ["src/cart.py"]),
        ("See (`cart.py`), which keeps the total.", ["src/cart.py"]),
        ("total() in src/cart.py rounds up", [TOTAL]),
        ("Mind [this](src/cart.py#L10).", [TOTAL]),
        ("`Cart`: src/cart.py::Cart.add raises", ["src/cart.py::Cart.add"]),
        ("TAX_RATE lives in src/cart.py", ["src/cart.py::TAX_RATE"]),
        ("Node.js, e.g. and/or src/none.py, ../x.py, https://a.test/src/cart.py, src/", []),
    ],
)
def test_anchors_are_inferred_from_the_files_and_symbols_that_a_note_names(tree, text, expected):
    assert places(tree.entry(tree.cite(text=text))) == expected


def test_a_progress_note_does_not_go_stale_by_naming_the_file_in_hand(tree):
    assert places(tree.entry(tree.cite(text="Editing src/cart.py", kind=Kind.PROGRESS))) == []


def test_a_secret_file_is_cited_by_its_presence_alone(tree):
    tree.write(".env", "PIN=1234")
    id = tree.cite(".env")
    tree.write(".env", "PIN=4321")
    assert tree.state(id) == ("fresh", ".env")
    (tree.root / ".env").unlink()
    assert tree.state(id) == ("gone", ".env")


def test_the_parser_loads_only_when_cited_code_has_changed(tree):
    tree.cite(TOTAL)
    assert not loads_the_parser(tree.root, "memory.write(Draft('Use v1.2 and/or v2, e.g. now'))")
    tree.write("src/cart.py", tree.read("src/cart.py"))
    assert not loads_the_parser(tree.root, "memory.entries()")
    change_total(tree)
    assert loads_the_parser(tree.root, "memory.entries()")
    assert not loads_the_parser(tree.root, "assert memory.entries()[-1].flags or stale(memory.ws)")


def test_a_hook_that_is_out_of_time_keeps_the_last_answer_and_says_so(tree, open_tree):
    id = tree.cite(TOTAL)
    change_total(tree)
    hurried = open_tree(tree.root, deadline=time.monotonic())
    assert hurried.entry(id).sightings[0].behind
    assert hurried.memory.warnings == [BEHIND]
    assert tree.state(id) == ("changed", TOTAL)


@pytest.mark.parametrize(
    "anchor",
    [
        Anchor("src/cart.py", "total", "future9:abc"),
        Anchor("src/cart.py", "total", "tok1:mangled"),
        Anchor("src/none.py"),
        Anchor("../other.py", None, "path1:exists"),
        Anchor("a\0b"),
    ],
)
def test_an_anchor_that_cannot_be_read_is_unchecked_and_not_stale(tree, anchor):
    record = tree.entry(tree.cite()).record.replace(id=new_id(), anchors=(anchor,))
    commit(tree.memory.ws, [record])
    assert tree.state(record.id)[0] == "unchecked"


def test_a_stale_record_waits_in_review_until_it_is_confirmed(tree):
    id, _other = tree.cite(TOTAL), tree.cite("src/cart.py::Cart")
    for _ in range(2):
        change_total(tree)
        assert [entry.id for entry in anchored.stale(tree.memory.ws)] == [id]
        receipt = saving.confirm(tree.memory.ws, id)
        assert (receipt.action, receipt.entry.id, receipt.entry.flags) == ("confirm", id, ())
        assert anchored.stale(tree.memory.ws) == []
    assert saving.confirm(tree.memory.ws, id).action == "unchanged"


def test_the_stale_are_counted_and_listed_by_importance_in_a_checkout_that_never_saw_them(
    tree, open_tree, tmp_path
):
    ids = [tree.cite(TOTAL, importance=importance) for importance in (2, 5, 3)]
    git(tree.root, "worktree", "add", "-q", tmp_path / "without")
    ws = open_tree(tmp_path / "without").memory.ws
    assert (len(anchored.stale(ws)), len(anchored.stale(tree.memory.ws))) == (3, 0)
    assert [entry.id for entry in anchored.stale(ws, 2)] == ids[1:]


def test_confirming_drops_code_that_is_gone_or_cites_other_code(tree):
    id = tree.cite(TOTAL, "src/cart.py::Cart")
    tree.cut("src/cart.py", "def total", "class Cart")
    receipt = saving.confirm(tree.memory.ws, id)
    assert places(receipt.entry) == ["src/cart.py::Cart"]
    assert "no longer cites it" in receipt.warnings[0]
    assert places(saving.confirm(tree.memory.ws, id, anchors=["src"]).entry) == ["src"]


def test_a_forgotten_record_is_neither_stale_nor_confirmable(tree):
    id = tree.cite(TOTAL)
    change_total(tree)
    tree.memory.act(id, Action.FORGET)
    assert anchored.stale(tree.memory.ws) == []
    with pytest.raises(BadInput, match="forgotten"):
        saving.confirm(tree.memory.ws, id)


def test_restating_is_unchanged_until_the_cited_code_differs(tree):
    draft = Draft("Totals round up", key="rounding", anchors=(TOTAL,))
    tree.memory.write(draft)
    tree.edit("src/cart.py", "import math", "import mathematics_of_rounding")
    assert tree.memory.write(draft).action == "unchanged"
    change_total(tree)
    receipt = tree.memory.write(draft)
    assert (receipt.action, receipt.entry.flags) == ("superseded", ())


def test_a_shared_anchor_and_its_confirmation_work_on_another_clone(tree, open_tree, tmp_path):
    def push():
        git(tree.root, "add", "-A")
        git(tree.root, "commit", "-qm", "Work")

    def on_the_clone():
        git(tmp_path / "clone", "pull", "-q")
        return open_tree(tmp_path / "clone").state(id)

    id = tree.cite(TOTAL, share=True)
    tree.move("src/cart.py", "src/basket.py")
    push()
    git(tmp_path, "clone", "-q", tree.root, "clone")
    assert on_the_clone() == ("fresh", "src/basket.py::total")
    tree.edit("src/basket.py", "- discount", "+ discount")
    push()
    assert on_the_clone() == ("changed", "src/basket.py::total")
    saving.confirm(tree.memory.ws, id)
    push()
    assert on_the_clone() == ("fresh", "src/basket.py::total")
