import gzip
import os

import pytest

from core.model.errors import BadInput, Unreadable
from core.project.decoding import Text, plain_text, read_text
from core.text.front_matter import conflict_line

CLEAN = "# Café notes\nThe “naïve” retry costs €5 – don’t.\n"


@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r", "\r\r\n"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-32"])
def test_every_form_of_unicode_reads_like_the_clean_file(encoding, ending):
    assert plain_text(CLEAN.replace("\n", ending).encode(encoding)) == Text(CLEAN)


def test_windows_1252_is_read_and_reported_as_a_guess():
    assert plain_text(CLEAN.encode("cp1252")) == Text(CLEAN, "Windows-1252")


@pytest.mark.parametrize("encoding", ["utf-16-le", "utf-16-be"])
def test_utf16_needs_its_mark_or_its_name(encoding):
    assert plain_text(f"\ufeff{CLEAN}".encode(encoding)) == Text(CLEAN)
    assert plain_text(CLEAN.encode(encoding), encoding) == Text(CLEAN)
    with pytest.raises(Unreadable, match="no byte order mark; save it as UTF-8"):
        plain_text(CLEAN.encode(encoding))


def test_a_legacy_line_added_to_a_utf8_file_is_reported_as_a_guess():
    assert plain_text(CLEAN.encode() + "Größe\n".encode("cp1252")).guessed


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("Zażółć gęślą jaźń", "cp1250"),
        ("ŹRÓDŁO, Ťava", "cp1250"),
        ("Используем очередь", "cp1251"),
        ("キューを使う", "shift_jis"),
        ("我们使用队列", "gbk"),
        ("the café is open", "mac_roman"),
    ],
)
def test_other_legacy_encodings_are_a_guess_until_named(text, encoding):
    data = f"notes\n{text}\n".encode(encoding)
    assert plain_text(data).guessed in ("Windows-1252", "ISO-8859-1")
    assert plain_text(data, encoding) == Text(f"notes\n{text}\n")


def test_utf8_cut_inside_a_character_is_reported_as_a_guess():
    assert plain_text("café olé".encode()[:-1]).guessed


def test_marks_left_by_joining_files_are_dropped():
    assert (
        plain_text("a\n".encode("utf-8-sig") + "b\n".encode("utf-8-sig") + b"\x1a").text == "a\nb\n"
    )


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
        plain_text(data)


def test_an_unknown_encoding_is_named():
    with pytest.raises(BadInput, match='"klingon" is not a text encoding'):
        plain_text(b"notes", "klingon")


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
