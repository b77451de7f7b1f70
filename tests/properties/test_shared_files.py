import codecs
import shutil
from pathlib import Path

from core.project.decoding import plain_text
from core.share import checking, parsing
from tests.properties.damage import chances, damaged_text, saved
from tests.properties.outcomes import can_be_shown, given, refusal

CHECKOUT = Path(__file__).parents[1] / "release/format1/checkout"
#: In an order that does not depend on the ids in their names.
FILES = {
    path.relative_to(CHECKOUT).as_posix(): path.read_text("utf-8")
    for path in sorted(CHECKOUT.glob(".backstory/*/*.md"))
}


def parse(name, data):
    return parsing.parse(name, plain_text(data).text).sealed()


def test_a_damaged_file_is_read_or_refused_in_one_line():
    outcomes = set()
    for chance in chances(1500):
        name, text = chance.choice(list(FILES.items()))
        with given(data := saved(damaged_text(chance, text))):
            outcomes.add(refusal(parse, name, data) is None)
    assert outcomes == {True, False}


def test_no_way_of_saving_a_file_changes_what_it_says():
    for chance in chances(200):
        name, text = chance.choice(list(FILES.items()))
        resaved = text.replace("\n", chance.choice(["\n", "\r\n", "\r"])) + "\n" * chance.randint(
            0, 2
        )
        mark, encoding = chance.choice(
            [(b"", "utf-8"), (codecs.BOM_UTF8, "utf-8"), (b"", "utf-16"), (b"", "utf-32"),
             (codecs.BOM_UTF16_BE, "utf-16-be"), (codecs.BOM_UTF16_LE, "utf-16-le"),
             (b"", "cp1252")]
        )  # fmt: skip
        with given(data := mark + resaved.encode(encoding)):
            assert parse(name, data) == parse(name, text.encode())


def test_damaged_files_are_left_alone_and_never_cost_a_sound_one(open_memory, project):
    shutil.copytree(CHECKOUT, project, dirs_exist_ok=True)
    (project / ".backstory/sound.md").write_text("The lighthouse is green.\n", "utf-8")
    for chance in chances(25):
        written = {name: saved(damaged_text(chance, text)) for name, text in FILES.items()}
        for name, data in written.items():
            (project / name).write_bytes(data)
        with given(written), open_memory(project) as memory:
            assert "The lighthouse is green." in [entry.record.text for entry in memory.entries()]
            checking.check(memory.project)
            assert {name: (project / name).read_bytes() for name in FILES} == written
    can_be_shown(open_memory(project))
