import gzip
import os

import pytest

from core.errors import BadInput
from core.transfer.text import Text, Unreadable, conflict_line, decode, read_text

CLEAN = "# Café notes\nThe “naïve” retry costs €5 – don’t.\n"


@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r", "\r\r\n"])
@pytest.mark.parametrize(
    "encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"]
)
def test_every_form_of_unicode_reads_like_the_clean_file(encoding, ending):
    assert decode(CLEAN.replace("\n", ending).encode(encoding)) == Text(CLEAN)


def test_windows_1252_is_read_and_reported_as_a_guess():
    assert decode(CLEAN.encode("cp1252")) == Text(CLEAN, "Windows-1252")


def test_a_legacy_line_added_to_a_utf8_file_garbles_neither():
    assert decode(CLEAN.encode() + "Größe\n".encode("cp1252")).text == CLEAN + "Größe\n"


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("Используем очередь", "cp1251"),
        ("キューを使う", "shift_jis"),
        ("我们使用队列", "gbk"),
        ("the café is open", "mac_roman"),
    ],
)
def test_other_legacy_encodings_are_refused_until_named(text, encoding):
    data = f"notes\n{text}\n".encode(encoding)
    with pytest.raises(Unreadable, match=r"line 2: .*save it as UTF-8"):
        decode(data)
    assert decode(data, encoding).text == f"notes\n{text}\n"


def test_utf8_cut_inside_a_character_is_not_taken_for_a_legacy_encoding():
    with pytest.raises(Unreadable, match="encoding"):
        decode("café olé".encode()[:-1])


def test_marks_left_by_joining_files_are_dropped():
    assert decode("a\n".encode("utf-8-sig") + "b\n".encode("utf-8-sig") + b"\x1a").text == "a\nb\n"


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (gzip.compress(b"notes", mtime=0), "gzip"),
        (b"{\\rtf1 notes}", "RTF"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\xff", "binary|encoding"),
        (b"some plain text, and then\n\0\0 more of it", "line 2: .*NUL"),
        (CLEAN.encode("utf-16")[:-1], "cut short"),
    ],
)
def test_what_is_not_text_is_named(data, cause):
    with pytest.raises(Unreadable, match=cause):
        decode(data)


def test_an_unknown_encoding_is_named():
    with pytest.raises(BadInput, match='"klingon" is not a text encoding'):
        decode(b"notes", "klingon")


def test_huge_missing_and_special_files_are_refused(tmp_path):
    (tmp_path / "big").write_bytes(b"x" * 11)
    with pytest.raises(Unreadable, match="limit is 10"):
        read_text(tmp_path / "big", limit=10)
    with pytest.raises(Unreadable, match="cannot be opened"):
        read_text(tmp_path / "absent", limit=10)
    with pytest.raises(Unreadable, match="not an ordinary file"):
        read_text(os.devnull, limit=10)


def test_conflict_markers_are_found_but_an_underlined_heading_is_not_one():
    assert conflict_line("a\n<<<<<<< HEAD\nb\n=======\nc\n>>>>>>> topic\n") == 2
    assert conflict_line("Heading\n=======\nUse `<<<<<<< HEAD` to find them.\n") is None
