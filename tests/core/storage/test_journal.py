from core.storage import journal


def test_log_stays_bounded_and_keeps_the_newest_lines(tmp_path):
    for number in range(1000):
        journal.append(str(tmp_path), journal.FAILURES, {"n": number, "pad": "x" * 500})
    assert sum(path.stat().st_size for path in tmp_path.glob("failures*")) < 210_000
    assert journal.read(str(tmp_path), journal.FAILURES)[-1]["n"] == 999


def test_half_written_line_is_skipped(tmp_path):
    (tmp_path / journal.ACTIVITY).write_bytes(b'{"n": 1}\n{"n": \xff\n7\n{"n": 2}\n')
    assert journal.read(str(tmp_path), journal.ACTIVITY) == [{"n": 1}, {"n": 2}]
