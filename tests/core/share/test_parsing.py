"""People write and edit shared files by hand."""

import time

import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.model import dates, limits
from core.model.records import Action, Kind, Origin, Provenance, Record, Status, Triple
from core.project.decoding import decode
from core.share import checking, parsing, rendering
from core.share.contents import Content

CLEAN = """\
---
kind: decision
title: "Queue: café orders"
key: queue
tags: [db, jobs]
valid_from: 2024-03-19
---
Use Postgres
"""
VARIANTS = {
    "bom": CLEAN.encode("utf-8-sig"),
    "crlf": CLEAN.replace("\n", "\r\n"),
    "utf-16": CLEAN.encode("utf-16"),
    "letter case": CLEAN.replace("kind: decision", "Kind: Decision").replace("key:", "KEY:"),
    "bare colon": CLEAN.replace('"', ""),
    "plain tags": CLEAN.replace("[db, jobs]", "db, jobs"),
    "no last newline": CLEAN.rstrip(),
    "unknown field": CLEAN.replace("key:", "reviewers: {lead: yes}\nkey:"),
    "month name": CLEAN.replace("2024-03-19", "March 19th, 2024"),
    "day first": CLEAN.replace("2024-03-19", "19.03.2024"),
    "offset": CLEAN.replace("valid_from: 2024-03-19", "Valid From: 2024-03-19 02:00 +02:00"),
}
BAD = {
    "conflict markers": "<<<<<<< HEAD\nUse Redis\n=======\nUse SQS\n>>>>>>> sqs\n",
    "no closing": "---\nkind: decision\nkey: qu",
    "open and close": "format: 1\nkind: decision\n---\nUse Redis\n",
    'a line of "---"': '+++\nkind = "decision"\n+++\nUse Redis\n',
    "cut short": "---\nform",
    "not valid YAML": "---\ntags: [a, b\nkey: queue\n---\nUse Redis\n",
    "aliases": "---\na: &a [x, x]\nb: [*a, *a]\n---\nUse Redis\n",
    "the limit": "x" * (parsing.MAX_BYTES + 1),
    "100 KB": "x " * limits.TEXT,
    "no text": "",
    "binary": b"\x89PNG\0\0\0\r\xff\xfe\x81",
    "upgrade": "---\nformat: 2\n---\nUse Redis\n",
    '"kind" must be one of': "---\nkind: banana\n---\nUse Redis\n",
    "never shared": "---\nkind: episode\n---\nUse Redis\n",
    "from 1 to 5": "---\nimportance: 9\n---\nUse Redis\n",
    "either way round": "---\ndate: 03/04/2024\n---\nUse Redis\n",
    "needs a year": "---\ndate: yesterday\n---\nUse Redis\n",
    "not one of ours": "---\nformat: 1\nid: k3v7\n---\nUse Redis\n",
    "event must be one of": f"---\nevent: evict\ntarget: {'a' * 20}\n---\n",
    "a whole id": "---\nevent: purge\ntarget: aaaaaaaa\n---\n",
}


@pytest.mark.parametrize("content", VARIANTS.values(), ids=VARIANTS)
def test_a_file_as_people_save_it_reads_like_the_clean_one(dev, content):
    dev.put("queue.md", CLEAN)
    [clean] = dev.entries()
    assert (clean.record.title, clean.record.tags) == ("Queue: café orders", ("db", "jobs"))
    dev.put("queue.md", content)
    assert [entry.record for entry in dev.entries()] == [clean.record]
    assert dev.warnings() == []


def test_a_file_in_a_legacy_encoding_is_read_with_a_warning_and_passes_check(dev):
    dev.put("queue.md", CLEAN)
    [clean] = dev.entries()
    dev.put("queue.md", CLEAN.encode("cp1252"))
    assert [entry.record for entry in dev.entries()] == [clean.record]
    [warning] = dev.warnings()
    assert "queue.md" in warning and "read as Windows-1252" in warning
    with dev.open() as memory:
        assert checking.check(memory.project).ok


@pytest.mark.parametrize(("cause", "content"), BAD.items(), ids=BAD)
def test_a_bad_file_is_named_and_left_as_it_is_while_the_rest_work(dev, cause, content):
    dev.put("good.md", "Use Postgres\n")
    path = dev.put("bad.md", content)
    before = path.read_bytes()
    [warning] = dev.warnings()
    assert warning.startswith(".backstory/bad.md: skipped: ") and cause in warning
    assert dev.truth() == ["Use Postgres"]
    assert path.read_bytes() == before


def test_a_warning_stays_until_the_file_is_mended(dev):
    for number in range(8):
        dev.put(f"bad-{number}.md", "")
    time.sleep(0.05)
    assert dev.warnings() == dev.warnings()
    assert "3 more shared files" in dev.warnings()[-1]
    for path in dev.files():
        path.write_text("Mended\n", encoding="utf-8")
    assert dev.warnings() == []


@pytest.mark.parametrize("name", ["link.md", "folder", ""])
def test_a_symbolic_link_is_refused(dev, tmp_path, name):
    (outside := tmp_path / "outside").mkdir()
    (outside / "link.md").write_text("Outside\n", encoding="utf-8")
    link = dev.root / ".backstory" / name
    link.parent.mkdir(exist_ok=True)
    link.symlink_to(outside / name if name == "link.md" else outside)
    assert dev.truth() == []
    assert "symbolic link" in dev.warnings()[0]


@pytest.mark.parametrize(
    "path", ["/etc/hosts", "../x.py", "a/../../x", "C:\\x", "~/x", "ftp://x/y"]
)
def test_a_file_can_cite_nothing_outside_the_repository(dev, path):
    dev.put("note.md", f"---\nanchors: ['{path}']\n---\nLook there\n")
    assert "inside the repository" in dev.warnings()[0]


@pytest.mark.parametrize("text", ["Use Redis", "We queue jobs in Postgres because " * 30])
def test_a_record_cut_in_half_is_named(dev, text):
    path = dev.file_of(dev.decide(text))
    dev.decide("Deploy on Tuesdays", key="deploys")
    path.write_bytes(path.read_bytes()[: path.stat().st_size // 2])
    [warning] = dev.warnings()
    assert path.name in warning
    assert "Deploy on Tuesdays" in dev.truth()


def test_a_cut_anywhere_in_the_text_is_noticed_from_the_file_alone(dev, backstory):
    text = "Use Postgres. It is durable.\n\nNever use Redis!"
    path = dev.file_of(dev.decide(text, title="Queue"))
    whole = path.read_text(encoding="utf-8")
    cuts = [whole[:end] for end in range(whole.index(text) - 1, len(whole) - 1)]
    # One at a line's end is, byte for byte, a person's removal of the lines after it.
    for cut in (cut for cut in cuts if not cut.endswith((".\n", ".\n\n"))):
        assert parsing.parse("a.md", cut).cut_short, cut
    path.write_text(whole[: whole.index(" It is")], encoding="utf-8")
    assert "looks cut short" in backstory.run("check", cwd=dev.root).stdout


@pytest.mark.parametrize(
    ("old", "new"), [(" for now", ""), ("\n\nAsk first.", ""), ("first.\n", "first.")]
)
def test_an_edit_that_shortens_a_file_is_not_taken_for_a_cut(dev, old, new):
    text = "Use Postgres for now\n\nAsk first."
    dev.edit(dev.decide(text), old, new)
    assert (dev.truth(), dev.warnings()) == ([text.replace(old, new)], [])


def test_a_file_with_no_front_matter_takes_what_it_can_from_its_path(dev):
    dev.put("Gotchas/2024-03-19-dns.MD", "# DNS: cached\n\nThe resolver caches for an hour.\n")
    [record] = [entry.record for entry in dev.entries()]
    assert (record.kind, record.title) == (Kind.GOTCHA, "DNS: cached")
    assert record.text == "The resolver caches for an hour."
    assert dates.iso(record.valid_from) == "2024-03-19T00:00:00Z"


def test_a_hand_written_file_is_the_same_record_in_every_clone_and_zone(dev, backstory):
    dev.put("undated.md", "Use Postgres\n")
    dev.put("dated.md", "---\ndate: 2024-03-19\n---\nDeploy on Tuesdays\n")
    dev.commit()
    here = backstory.json("list", env={"TZ": "Pacific/Auckland"})
    there = backstory.json("list", cwd=dev.clone("dev-b").root, env={"TZ": "America/Denver"})
    assert here == there
    assert [one["valid_from"][:13] for one in here["results"]] == ["2024-03-19T00", "1970-01-01T00"]


def test_a_hand_written_file_can_supersede_by_short_id_or_by_file_name(dev):
    id = dev.decide("Use Redis")
    dev.put("b.md", "---\nsupersedes: a.md\n---\nUse Kafka\n")
    assert "does not name exactly one" in dev.warnings()[0]
    dev.put("a.md", f"---\nsupersedes: {id[:8].upper()}\n---\nUse SQS\n")
    assert (dev.truth(), dev.warnings()) == (["Use Kafka"], [])


def test_a_hand_written_event_applies_and_an_edit_to_it_takes_effect(dev):
    id = dev.decide("Use Redis")
    dev.put("event.md", f"---\nevent: Pin\ntarget: {id[:8]}\n---\n")
    assert dev.truth() == ["Use Redis pinned"]
    dev.put("event.md", f"---\nevent: forget\ntarget: {id}\n---\nNo longer true\n")
    assert dev.entry(id).status is Status.FORGOTTEN


def test_a_copied_file_that_keeps_its_id_does_not_displace_the_original(dev):
    id = dev.decide("Use Redis")
    dev.put("a-copy.md", dev.file_of(id).read_bytes().replace(b"Use Redis", b"Use SQS"))
    assert dev.truth() == ["Use Redis"]
    assert "a-copy.md: skipped: another file has its id" in dev.warnings()[0]


def test_a_renamed_file_is_the_same_record_with_the_same_events(dev):
    id = dev.decide("Use Redis")
    dev.act(id, Action.PIN)
    dev.file_of(id).rename(dev.root / ".backstory" / "queue.md")
    assert [(entry.id, entry.flags) for entry in dev.entries()] == [(id, ("pinned",))]


def test_editing_the_text_of_a_fact_changes_its_object(dev):
    id = dev.write(triple=Triple("api", "listens on", "8080"), share=True).entry.id
    dev.edit(id, "on 8080", "on 9090")
    assert dev.entry(id).record.triple == Triple("api", "listens on", "9090")


AWKWARD = st.lists(
    st.sampled_from(
        ["---", "\n", "<<<<<<< a", "# ", ": ", " #1", "'", '"', "&a", "null", "\r", "["]
    )
    | st.text(max_size=3),
    max_size=6,
).map("".join)


@given(text=AWKWARD, name=AWKWARD, next=AWKWARD)
def test_whatever_can_be_stored_survives_being_written_and_read(text, name, next):
    def stored(value):
        while (tidied := limits.within("text", value, limits.TEXT)) != value:
            value = tidied
        return value

    name = " ".join(stored(name).split()) or None
    record = Record(
        "a" * 20, Kind.NOTE, stored(text) or "x", 2, 1, Provenance(Origin.AGENT, name),
        title=name, key=name, next=stored(next) or None,
    )  # fmt: skip
    written = decode(rendering.render(Content(record)).encode()).text
    assert parsing.parse(rendering.record_path(record), written).record == record


def test_a_secret_in_a_hand_written_file_is_not_stored(dev):
    secret = "x9" + "Kq7Lm2" * 3
    dev.put("a.md", f"---\nkey: db_password\n---\n{secret}\n")
    dev.put("b.md", f"---\nkind: password={secret}\n---\nBroken\n")
    assert len(dev.truth()) == len(dev.warnings()) == 1
    assert secret not in repr([dev.truth(), dev.warnings()])
    with dev.open() as memory:
        problems = checking.check(memory.project).problems
    assert [p.path[-4:] for p in problems if "looks like a secret" in p.cause] == ["a.md", "b.md"]


def test_a_field_that_a_later_version_adds_changes_no_revision():
    class Later(Record):
        mood: str | None = None

    content = parsing.parse("a.md", "Use Redis\n")
    later = content.replace(record=Later(**content.record.as_dict()))
    assert later.sealed().record.revision == content.sealed().record.revision
