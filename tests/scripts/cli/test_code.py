"""`map`, `bench`, `sync` and `confirm`."""

from xml.etree import ElementTree

import pytest

from core.health.savings import Question, read_suite

REFUNDS = 'def refund(order):\n    """Give the money back."""\n' + "    order.step()\n" * 200


@pytest.fixture
def backstory(in_process):
    return in_process


@pytest.fixture(autouse=True)
def code(project):
    (project / "refunds.py").write_text(REFUNDS, encoding="utf-8")
    (project / "mail.py").write_text("def send(): ...\n", encoding="utf-8")


def test_a_note_goes_stale_waits_in_review_and_is_confirmed(backstory, project):
    id = backstory.json("note", "Sending blocks", "--anchor", "mail.py::send")["id"]
    (project / "mail.py").write_text("async def send(): ...\n", encoding="utf-8")
    assert backstory.json("sync")["code"]["stale"] == 1
    assert "mail.py::send changed" in backstory("review")
    backstory("confirm", id)
    assert backstory.json("show", id)["flags"] == []


def test_map_prints_what_it_saved(backstory):
    assert "refunds.py: refund" in backstory("map")


def test_bench_counts_no_saving_for_a_wrong_answer(backstory):
    right = backstory.json("bench", "money back", "--expect", "refunds.py")
    assert right["results"][0]["found"] is True
    assert right["totals"]["files"] == {"tokens": -(-len(REFUNDS) // 4), "round_trips": 2}
    assert 0 < right["totals"]["recall"]["tokens"] < 50
    wrong = backstory("bench", "send", "--expect", "refunds.py")
    assert "not found" in wrong
    assert "times the tokens" not in wrong


def test_bench_counts_reading_all_memory_as_a_line_for_each_current_one(backstory):
    backstory("note", "Refunds take a week.", "--key", "wait")
    id = backstory.json("note", "Refunds take three days.", "--key", "wait")["id"][:8]
    line = f"- [{id}] note: Refunds take three days.\n"
    assert backstory.json("bench", "refunds")["totals"]["memory"]["tokens"] == -(-len(line) // 4)


def test_a_suite_gives_a_report_with_well_formed_charts(backstory, tmp_path):
    suite = tmp_path / "suite.txt"
    suite.write_text("# c\r\nmoney back => refunds.py\r\n<b>|&\tmail.py\r\n", encoding="utf-16")
    assert "1 of 2" in backstory("bench", "--suite", suite, "--report", tmp_path / "out")
    assert "| &lt;b&gt;\\|&amp; |" in (tmp_path / "out/report.md").read_text(encoding="utf-8")
    charts = [ElementTree.parse(chart).getroot() for chart in (tmp_path / "out").glob("*.svg")]
    assert [chart.tag.endswith("svg") for chart in charts] == [True] * 3


@pytest.mark.parametrize(
    "text",
    [
        "why? => a.py, b.py",
        "```\nwhy?\u00a0=>\u00a0a.py,b.py\n```",
        "why?\ta.py\tb.py",
        '{"query": "why?", "files": ["a.py", "b.py"]}',
        '[\n{"question": "why?", "expect": "a.py,b.py"}\n]',
        '// ours\r```json\r[{"query": "why?", "files": ["a.py", "b.py"]}]\r```',
    ],
)
def test_a_suite_is_read_in_each_of_its_forms(text):
    assert read_suite(text) == [Question("why?", ("a.py", "b.py"))]


@pytest.mark.parametrize(
    ("suite", "message"),
    [("# none", "not 0"), ('a\n{"query":', "Line 2"), ("a => ../b.py", "not a file of this")],
)
def test_a_bad_suite_gets_one_clear_line(backstory, tmp_path, suite, message):
    (tmp_path / "suite").write_text(suite, encoding="utf-8")
    assert message in backstory.error("bench", "--suite", tmp_path / "suite")
