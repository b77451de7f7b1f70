from core.store import logs


def test_log_stays_bounded_and_keeps_the_newest_lines(tmp_path):
    for number in range(1000):
        logs.append(str(tmp_path), logs.FAILURES, {"n": number, "pad": "x" * 500})
    assert sum(path.stat().st_size for path in tmp_path.glob("failures*")) < 210_000
    assert logs.read(str(tmp_path), logs.FAILURES)[-1]["n"] == 999


def test_half_written_line_is_skipped(tmp_path):
    (tmp_path / logs.ACTIVITY).write_bytes(b'{"n": 1}\n{"n": \xff\n7\n{"n": 2}\n')
    assert logs.read(str(tmp_path), logs.ACTIVITY) == [{"n": 1}, {"n": 2}]
