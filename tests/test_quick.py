from pathlib import Path

ROOT = Path(__file__).parents[1]


def test_the_quick_selection_names_files_that_exist_and_leaves_out_no_package():
    listed = (ROOT / "tests/quick.txt").read_text("utf-8").split()
    assert [name for name in listed if not (ROOT / name).is_file()] == []
    inner = (
        path.parent for top in ("core", "scripts") for path in ROOT.glob(f"{top}/*/__init__.py")
    )
    packages = ["dashboard", "mcp_server", *(path.relative_to(ROOT).as_posix() for path in inner)]
    assert [p for p in packages if not any(n.startswith(f"tests/{p}/") for n in listed)] == []
