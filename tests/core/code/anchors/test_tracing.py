"""What becomes of an anchor as its code is edited, renamed, moved and deleted."""

import os

import pytest

from tests.scratch import git

TOTAL = "src/cart.py::total"


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("import math", "import os\nimport math"),
        ("nothing to add", "nothing at all"),
        ("    subtotal =", "    # before tax\n\n    subtotal ="),
        ("Sum the prices", "Add up the prices"),
        ("(items, discount=0)", "(\n    items,\n    discount = 0,\n)"),
        ("    ", "\t"),
        ("\n", "\r\n"),
        ("class Cart:", "class Cart(:"),
        ("TAX_RATE = 0.2", "TAX_RATE = [0.2"),
    ],
)
def test_formatting_comments_and_edits_elsewhere_leave_a_symbol_fresh(tree, old, new):
    id = tree.cite(TOTAL)
    tree.edit("src/cart.py", old, new)
    assert tree.state(id) == ("fresh", TOTAL)
    assert tree.entry(id).flags == ()


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("- discount", "+ discount"),
        ("discount=0", "discount=1"),
        ("(1 + TAX_RATE)", "1 + TAX_RATE"),
        ("def total", "@cache\ndef total"),
        ("def total", "async def total"),
    ],
)
def test_a_change_to_the_cited_code_is_stale_at_once_and_undoing_it_is_fresh(tree, old, new):
    id = tree.cite(TOTAL)
    before = tree.read("src/cart.py")
    tree.edit("src/cart.py", old, new)
    assert tree.entry(id).flags == ("stale",)
    assert tree.entry(id).stale == f"{TOTAL} changed"
    tree.write("src/cart.py", before)
    assert tree.entry(id).flags == ()


def test_an_edit_that_keeps_the_size_and_the_mtime_is_noticed(tree):
    id = tree.cite(TOTAL)
    before = os.stat(tree.root / "src/cart.py")
    tree.edit("src/cart.py", "- discount", "+ discount")
    os.utime(tree.root / "src/cart.py", ns=(before.st_atime_ns, before.st_mtime_ns))
    assert tree.state(id) == ("changed", TOTAL)


def test_a_file_anchor_ignores_comments_and_notices_any_code(tree):
    id = tree.cite("src/cart.py")
    tree.edit("src/cart.py", "import math", "import math  # for ceil\n")
    assert tree.state(id) == ("fresh", "src/cart.py")
    tree.edit("src/cart.py", "0.2", "0.25")
    assert tree.state(id) == ("changed", "src/cart.py")


@pytest.mark.parametrize("symbol", ["", "::total", "::Cart.add", "::TAX_RATE"])
def test_an_anchor_follows_its_file_through_two_renames(tree, symbol):
    id = tree.cite("src/cart.py" + symbol)
    tree.move("src/cart.py", "shop/basket.py")
    assert tree.state(id) == ("fresh", "shop/basket.py" + symbol)
    tree.move("shop", "lib/store")
    assert tree.state(id) == ("fresh", "lib/store/basket.py" + symbol)


@pytest.mark.parametrize("symbol", ["", "::total"])
def test_code_that_is_renamed_and_changed_is_stale_at_its_new_place(tree, symbol):
    id = tree.cite("src/cart.py" + symbol)
    tree.move("src/cart.py", "src/basket.py")
    tree.edit("src/basket.py", "- discount", "+ discount")
    assert tree.entry(id).stale == (
        f"src/cart.py{symbol} changed, and is now at src/basket.py{symbol}"
    )


def test_a_symbol_cut_from_one_file_is_found_once_it_is_pasted_into_another(tree):
    tree.write("lib/money.py", "CENT = 1\n")
    id = tree.cite(TOTAL)
    function = tree.cut("src/cart.py", "def total", "class Cart")
    assert tree.entry(id).stale == f"{TOTAL} is gone"
    tree.write("lib/money.py", "CENT = 1\n\n" + function)
    assert tree.state(id) == ("fresh", "lib/money.py::total")


def test_a_renamed_symbol_is_followed_in_its_file_and_beyond(tree):
    id = tree.cite(TOTAL)
    tree.edit("src/cart.py", "def total", "def amount_due")
    assert tree.state(id) == ("fresh", "src/cart.py::amount_due")
    function = tree.cut("src/cart.py", "def amount_due", "class Cart")
    tree.write("lib/money.py", function.replace("amount_due", "owed"))
    assert tree.state(id) == ("fresh", "lib/money.py::owed")


def test_a_method_follows_its_renamed_class(tree):
    id = tree.cite("src/cart.py::Cart.add")
    tree.edit("src/cart.py", "class Cart", "class Basket")
    assert tree.state(id) == ("fresh", "src/cart.py::Basket.add")


def test_a_recursive_function_can_be_renamed(tree):
    tree.write("a.py", "def depth(node):\n    return 1 + max(map(depth, node.children))\n")
    id = tree.cite("a.py::depth")
    tree.edit("a.py", "depth", "height")
    assert tree.state(id) == ("fresh", "a.py::height")


@pytest.mark.parametrize("symbol", ["", "::total"])
@pytest.mark.parametrize("copies", [1, 30])
def test_deleting_code_is_not_taken_for_a_move_to_a_copy_that_was_already_there(
    tree, symbol, copies
):
    for number in range(copies):
        tree.write(f"old{number}/cart.py", tree.read("src/cart.py"))
    id = tree.cite("src/cart.py" + symbol)
    (tree.root / "src/cart.py").unlink()
    assert tree.state(id) == ("gone", "src/cart.py" + symbol)


def test_code_with_a_copy_elsewhere_still_follows_its_own_move(tree):
    tree.write("old/cart.py", tree.read("src/cart.py"))
    id = tree.cite(TOTAL)
    tree.move("src/cart.py", "new/basket.py")
    assert tree.state(id) == ("fresh", "new/basket.py::total")


def test_an_equal_function_of_another_name_stays_a_twin_wherever_it_moves(tree):
    tree.write("other.py", tree.read("src/cart.py").replace("def total", "def gross"))
    id = tree.cite(TOTAL)
    tree.write("third.py", tree.cut("other.py", "def gross", "class Cart"))
    tree.cut("src/cart.py", "def total", "class Cart")
    assert tree.state(id) == ("gone", TOTAL)


def test_another_constant_of_the_same_value_is_not_a_rename(tree):
    id = tree.cite("src/cart.py::TAX_RATE")
    tree.edit("src/cart.py", "TAX_RATE = 0.2", "")
    tree.edit("src/cart.py", "class Cart", "TIP = 0.2\n\nclass Cart")
    assert tree.state(id) == ("gone", "src/cart.py::TAX_RATE")


def test_a_short_member_that_moves_with_its_class_is_known_by_its_neighbours(tree):
    tree.write("retry.py", "class Retry:\n    tries = 3\n    pause = 1\n    cap = 60\n")
    id = tree.cite("retry.py::Retry.pause")
    tree.edit("src/cart.py", "class Cart:", tree.read("retry.py") + "\n\nclass Cart:")
    tree.edit("src/cart.py", "pause", "delay")
    tree.write("retry.py", "")
    assert tree.state(id) == ("fresh", "src/cart.py::Retry.delay")


def test_a_copy_in_an_ignored_folder_is_not_followed(tree):
    tree.write(".gitignore", "out/\n")
    id = tree.cite(TOTAL)
    tree.move("src/cart.py", "out/cart.py")
    assert tree.state(id) == ("gone", TOTAL)


def test_a_half_typed_neighbour_does_not_make_a_method_stale(tree):
    id = tree.cite("src/cart.py::Cart.add")
    tree.edit("src/cart.py", "self.items = []", "self.items = list(\n")
    assert tree.entry(id).stale is None


def test_staleness_is_per_checkout(tree, open_tree, tmp_path):
    git(tree.root, "add", ".")
    git(tree.root, "commit", "-qm", "Add the cart")
    git(tree.root, "worktree", "add", "-q", tmp_path / "other")
    id = tree.cite(TOTAL)
    other = open_tree(tmp_path / "other")
    other.edit("src/cart.py", "- discount", "+ discount")
    assert [each.state(id)[0] for each in (other, tree, other)] == ["changed", "fresh", "changed"]


def test_anchors_work_without_git(open_tree, tree, tmp_path):
    (tmp_path / "plain").mkdir()
    plain = open_tree(tmp_path / "plain")
    plain.write("cart.py", tree.read("src/cart.py"))
    id = plain.cite("cart.py::total")
    plain.move("cart.py", "lib/basket.py")
    assert plain.state(id) == ("fresh", "lib/basket.py::total")


@pytest.mark.parametrize(
    ("path", "text", "harmless", "harmful"),
    [
        ("a.c", "int f() { return 1; }", "int f()\n{\n  return 1; /* one */\n}", "int f() {}"),
        ("a.yaml", "a:\n  b: 1\n", "# top\na:\n\n  b: 1  # one\n", "a:\nb: 1\n"),
        ("a.json", '{"a": "x y"}', '{\n  "a": "x y"\n}\n', '{"a": "x  y"}'),
        ("a.sh", 'echo "a #b"\n', '# say\n  echo "a #b"\n', 'echo "a #c"\n'),
        ("a.md", "It's one\ntwo, isn't it", "It's one two,\nisn't it", "It's one three"),
        ("a.sql", "SELECT 1", "-- one\nSELECT\n  1", "SELECT 2"),
        ("a.png", "\0one", "\0one", "\0one "),
    ],
)
def test_other_files_are_anchored_whole_and_followed(tree, path, text, harmless, harmful):
    tree.write(path, text.encode())
    id = tree.cite(path)
    tree.write(path, harmless.encode())
    tree.move(path, "moved/" + path)
    assert tree.state(id) == ("fresh", "moved/" + path)
    tree.write("moved/" + path, harmful.encode())
    assert tree.state(id) == ("changed", "moved/" + path)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-32", "cp1252"])
def test_saving_a_file_in_another_encoding_changes_nothing(tree, encoding):
    source = 'def greet():\n    return "olé"\n'
    tree.write("a.py", source)
    id = tree.cite("a.py::greet")
    tree.write("a.py", source.replace("\n", "\r\n").encode(encoding))
    assert tree.state(id) == ("fresh", "a.py::greet")
