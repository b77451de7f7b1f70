import contextlib

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from core.model.errors import Unreadable
from core.text.front_matter import Document, parse


def fields(block):
    return parse(f"---\n{block}\n---\nBody\n").fields


def test_front_matter_is_split_from_the_body():
    assert parse("\n--- \nkind: gotcha\n---\nOne\n---\nTwo\n") == Document(
        {"kind": "gotcha"}, "One\n---\nTwo\n"
    )


@pytest.mark.parametrize(
    "text", ["Plain\n", "---\n\nProse under a rule\n\n---\nMore\n", "---\n", ""]
)
def test_a_file_without_front_matter_is_all_body(text):
    assert parse(text) == Document({}, text)


def test_keys_ignore_case_spaces_and_hyphens():
    assert fields("Valid-From: a\nSUPERSEDED BY: b") == {"valid_from": "a", "superseded_by": "b"}


@pytest.mark.parametrize(
    "value",
    [
        "Auth: use JWT",
        "Fix #12 first",
        "[WIP] queue",
        '"Blue" runner',
        "`make` is slow",
        "**/*.ts",
        "@ops owns it",
        "no",
        "1.10",
        "2031-03-09",
        "March 9, 2031 14:30",
        "Émoji 🎉: yes",
    ],
)
def test_a_value_is_kept_as_it_was_typed(value):
    assert fields(f"title: {value}\ntags:\n\t- a") == {"title": value, "tags": ["a"]}


def test_a_missing_space_after_the_colon_is_forgiven():
    assert fields("kind:gotcha") == {"kind": "gotcha"}


def test_lists_may_be_yaml_or_separated_by_commas():
    document = parse("---\na: [x, y]\nb: x, y\nc:\n- x\n- y\nd: [*.x, y]\ne: ~\n---\n")
    assert [document.items(key) for key in "abc"] == [["x", "y"]] * 3
    assert document.items("e", "d") == ["*.x", "y"]
    assert document.text("e", "absent") is None
    with pytest.raises(Unreadable, match="single value"):
        document.text("a")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("---\nk: v\na: &x [1]\nb: *x\n---\n", "line 3: YAML aliases"),
        ("---\na: !!python/name:os.getcwd ''\n---\n", "tags are refused"),
        ("---\nkind: note\nBody\n", "line 1: .*no closing"),
        ("---\nk: v\ntags: [a, b\n---\n", "line 3: .*not valid YAML"),
        ("---\n- a\n- b\n---\n", "name: value"),
        ("---\nKind: a\nkind: b\n---\n", '"kind" two values'),
        ("---\na: " + "[" * 50 + "]" * 50 + "\n---\n", "nested"),
        ("---\na: \x07\nb:\n  - \x07\n---\n", "not valid YAML"),
        ("---\n<<<<<<< HEAD\na: 1\n=======\na: 2\n>>>>>>> b\n---\n", "line 2: .*conflict"),
    ],
)
def test_broken_front_matter_is_named(text, cause):
    with pytest.raises(Unreadable, match=cause):
        parse(text)


@settings(max_examples=300, derandomize=True, deadline=None, database=None)
@given(st.text(alphabet="ab:-[]{}*&!#'\"|>?,%\\ \t\n\x85", max_size=30))
def test_any_front_matter_is_read_or_refused_with_a_message(block):
    with contextlib.suppress(Unreadable):
        assert isinstance(fields(f"a: {block}"), dict)


@pytest.mark.parametrize(
    "tags", ["#db #jobs", "[#db, #jobs]", "db, #jobs # for now", "\n  - #db\n  - jobs"]
)
def test_a_hash_that_opens_a_word_is_no_comment(tags):
    document = parse(f"---\nkey: ticket #12\ntags: {tags}\nkind: note # or fact\n---\nText.")
    assert document.fields == {"key": "ticket #12", "tags": ["db", "jobs"], "kind": "note"}
