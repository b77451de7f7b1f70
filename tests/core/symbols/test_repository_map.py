import pytest

from core.model.errors import BadInput
from core.notes.write import write
from core.symbols import repository_map
from core.symbols.imports import Imports

SOURCES = (
    "src/shop/__init__.py src/shop/cart.py src/shop/json.py web/app.ts web/lib/index.ts "
    "cmd/main.go pkg/tax/rate.go src/lib.rs src/pay/mod.rs java/org/shop/Cart.java"
)


@pytest.mark.parametrize(
    ("path", "text", "inside", "outside"),
    [
        ("t.py", "import json, yaml\nfrom shop.cart import total", "src/shop/cart.py", "yaml"),
        ("src/shop/pay.py", "from . import (\n  cart,\n)", "src/shop/cart.py", ""),
        ("web/app.ts", "import a from './lib'\nrequire('@x/y/z')", "web/lib/index.ts", "@x/y"),
        ("cmd/main.go", 'import (\n"fmt"\n"a.test/shop/pkg/tax"\n)', "pkg/tax/rate.go", ""),
        ("src/lib.rs", "use crate::pay::{Card};\nuse serde::De;", "src/pay/mod.rs", "serde"),
        ("A.java", "import org.shop.Cart;\nimport java.io.File;", "java/org/shop/Cart.java", ""),
    ],
)
def test_imports_resolve_to_the_projects_files_or_to_outside_packages(path, text, inside, outside):
    assert Imports(SOURCES.split()).of(path, text) == ({inside}, set(outside.split()))


def save_map(ws, budget):
    return write(ws, repository_map.draft(ws, budget))


def test_the_map_is_one_reference_that_the_next_run_supersedes(tree):
    tree.write("src/pay.py", "import yaml\nfrom cart import total\ndef refund(): ...\n")
    first = save_map(tree.memory.ws, 500).entry
    assert "src/pay.py: refund; imports src/cart.py" in first.record.text
    assert "Outside packages: yaml" in first.record.text
    assert (first.record.kind, first.anchors) == ("reference", ())
    assert save_map(tree.memory.ws, 500).action == "unchanged"
    tree.write("src/tax.py", "class Rate: ...\n")
    second = save_map(tree.memory.ws, 500)
    assert second.action == "superseded"
    assert [entry.id for entry in tree.memory.entries()] == [second.entry.id]


def test_the_map_keeps_to_its_budget_and_gains_detail_with_it(tree):
    for number in range(120):
        tree.write(f"part{number % 12}/sub{number % 5}/m{number}.py", f"def work{number}(): ...\n")
    texts = {
        budget: save_map(tree.memory.ws, budget).entry.record.text for budget in (50, 300, 5000)
    }
    assert all(len(text) <= 4 * budget for budget, text in texts.items())
    assert texts[50].endswith("more")
    assert "work119" in texts[5000]


def test_an_impossible_budget_or_an_empty_project_is_refused(memory):
    with pytest.raises(BadInput, match="budget"):
        save_map(memory.ws, 0)
    with pytest.raises(BadInput, match="no files"):
        save_map(memory.ws, 500)
    assert not memory.project.has_store
