"""Each stated limit, just under and far over, through the real command with capped resources."""

import json
import subprocess
import sys

import pytest

from core.model import limits
from core.recall.search.answers import MAX_RESULTS
from core.share.parsing import MAX_BYTES
from core.transfer.source import MAX_FILE_BYTES, MAX_PAGE_BYTES
from tests.scratch import LAUNCH, Command

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="others do not cap memory")

MEMORY_BYTES, PROCESSOR_SECONDS = 500_000_000, 60
#: Linux takes no longer argument.
LONGEST_ARGUMENT = 130_000
#: What could make a tokeniser, a redaction pattern or a sentence splitter quadratic.
FILLERS = ["the cart ", "x", "aB", "a.", "a/", "key=", '"', "a://b:", "\n-", "Never do. ", "猫"]


class Capped(Command):
    def run(self, *arguments, stdin="", cwd=None, env=None):
        caps = f'ulimit -v {MEMORY_BYTES // 1024}; ulimit -t {PROCESSOR_SECONDS}; exec "$@"'
        command = ["sh", "-c", caps, "sh", *LAUNCH, *map(str, arguments)]
        return subprocess.run(
            command, cwd=self.folder, input=stdin, capture_output=True, encoding="utf-8"
        )


@pytest.fixture
def backstory(project):
    return Capped(project)


def filled(filler, size):
    return filler * (size // len(filler.encode()))


def names(count):
    return ",".join(f"t{number}" for number in range(count))


def sparse(path, size):
    path.parent.mkdir(exist_ok=True)
    with path.open("wb") as file:
        file.write(b'{"text": "a"}\n')
        file.truncate(size)
    return path


@pytest.mark.parametrize("filler", FILLERS)
def test_the_longest_text_is_kept_found_and_digested_whatever_it_holds(backstory, filler):
    text = f"zeppelin {filled(filler, limits.TEXT - 20)} end"
    id = backstory.json("note", "-", stdin=text)["id"]
    assert backstory.json("show", id)["text"].endswith(" end")
    assert backstory.json("search", "-", stdin=text)["results"][0]["id"] == id
    assert backstory.json("context", "--budget", 100_000)["ids"] == [id]


@pytest.mark.parametrize("filler", FILLERS)
def test_a_prompt_and_a_reply_of_megabytes_are_captured(backstory, filler):
    text = f"zeppelin {filled(filler, 5_000_000)} end"
    backstory.hook("prompt", prompt=text)
    backstory.hook("stop", last_assistant_message=text)
    stats = backstory.json("stats")
    assert (stats["last_failure"], stats["by_kind"]["episode"]) == (None, 2)


def test_a_text_far_over_is_refused(backstory, home):
    assert "limit of 100 KB" in backstory.error("note", "-", stdin="x" * 50_000_000)
    assert not home.exists()


def test_appending_stops_at_the_limit_of_a_text(backstory):
    half = filled("the cart ", limits.TEXT // 2 - 10)
    for number in (1, 2):
        backstory("note", f"{number} {half}", "--key", "k", "--append")
    assert "limit of 100 KB" in backstory.error("note", half, "--key", "k", "--append")
    assert len(backstory.json("list", "--all")["results"]) == 2


@pytest.mark.parametrize(
    ("words", "limit"),
    [
        (("note", "a", "--title", "{}"), limits.NAME),
        (("note", "a", "--key", "{}"), limits.NAME),
        (("note", "a", "--key", "{}", "--share"), limits.NAME),
        (("note", "a", "--tags", "{}"), limits.NAME),
        (("fact", "{}", "is", "b"), limits.NAME),
        (("fact", "a", "{}", "b"), limits.NAME),
        (("fact", "a", "is", "{}", "--share"), limits.NAME),
        (("handoff", "a", "--next", "{}"), limits.REMARK),
    ],
)
def test_a_field_is_kept_at_its_limit_and_refused_far_over(backstory, words, limit):
    far_over = [word.format("x" * LONGEST_ARGUMENT) for word in words]
    assert f"limit of {limit // 1024} KB" in backstory.error(*far_over)
    assert backstory.json("list", "--all")["results"] == []
    id = backstory.json(*(word.format("x" * limit) for word in words))["id"]
    assert "x" * limit in backstory("show", id, "--json")


def test_a_reason_is_kept_at_its_limit_and_refused_far_over(backstory):
    id = backstory.json("note", "a")["id"]
    assert "limit of 10 KB" in backstory.error("forget", id, "--reason", "x" * LONGEST_ARGUMENT)
    backstory("forget", id, "--reason", "x" * limits.REMARK)
    assert "x" * limits.REMARK in backstory("show", id, "--json")


def test_a_thousand_tags_are_kept_and_far_more_refused(backstory):
    assert "limit of 1,000" in backstory.error("note", "a", "--tags", names(15_000))
    id = backstory.json("note", "a", "--tags", names(limits.ITEMS), "--share")["id"]
    assert len(backstory.json("show", id)["tags"]) == limits.ITEMS


def test_a_thousand_results_come_back_and_can_be_superseded_at_once(backstory):
    rows = "".join(json.dumps({"text": f"zeppelin {n}"}) + "\n" for n in range(MAX_RESULTS + 1))
    backstory("import", "-", stdin=rows)
    assert "1 to 1,000" in backstory.error("search", "zeppelin", "-k", 10**12)
    ids = [row["id"] for row in backstory.json("search", "zeppelin", "-k", MAX_RESULTS)["results"]]
    options = [f"--supersedes={id}" for id in ids]
    assert "limit of 1,000" in backstory.error("note", "a", *options * 10)
    assert len(backstory.json("note", "a", *options)["replaced"]) == limits.ITEMS


def test_a_hundred_anchors_are_kept_and_far_more_refused(backstory, project):
    source = "".join(f"def f{number}():\n    return {number}\n" for number in range(900))
    (project / "a.py").write_text(source, "utf-8")
    options = [f"--anchor=a.py::f{number}" for number in range(900)]
    assert "100" in backstory.error("note", "a", *options)
    id = backstory.json("note", "a", *options[:100])["id"]
    assert len(backstory.json("show", id)["anchors"]) == 100


def test_a_file_too_large_to_read_is_cited_by_presence_and_not_indexed(backstory, project):
    sparse(project / "huge.py", 4_000_000_000)
    line = "def zeppelin_{:05}():\n    return 1\n"
    (project / "large.py").write_text("".join(map(line.format, range(28_000))), "utf-8")
    id = backstory.json("note", "a", "--anchor", "huge.py")["id"]
    backstory("sync")
    assert backstory.json("show", id)["flags"] == []
    assert backstory.json("search", "zeppelin_27999")["results"][0]["path"] == "large.py"


def test_a_shared_file_is_read_under_its_limit_and_named_far_over(backstory, project):
    sparse(project / ".backstory/huge.md", 4_000_000_000)
    text = filled("the cart ", limits.TEXT).strip()
    padded = text.ljust(MAX_BYTES // 2 - 10).encode("utf-16")
    (project / ".backstory/large.md").write_bytes(padded)
    done = backstory.run("list", "--json")
    assert [row["text"] for row in json.loads(done.stdout)["results"]] == [text]
    assert "huge.md" in done.stderr and f"{MAX_BYTES:,}" in done.stderr


def test_a_page_is_imported_under_its_limit_and_any_file_refused_far_over(backstory, tmp_path):
    section = "# Part {:02}\n\n" + filled("the cart ", 99_900) + "\n\n"
    (page := tmp_path / "large.md").write_text("".join(map(section.format, range(50))), "utf-8")
    assert 0.99 < page.stat().st_size / MAX_PAGE_BYTES < 1
    assert backstory.json("import", page)["created"] >= 50
    for name, limit in (("huge.md", MAX_PAGE_BYTES), ("huge.jsonl", MAX_FILE_BYTES)):
        huge = sparse(tmp_path / name, 4 * MAX_FILE_BYTES)
        assert f"limit is {limit:,}" in backstory.error("import", huge)
