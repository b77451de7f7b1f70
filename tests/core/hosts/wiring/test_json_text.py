import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.hosts.wiring.json_text import Document, Unreadable

TEXT = st.text('ab"\\/*,{}é \n', max_size=5)
VALUES = st.recursive(
    st.none() | st.integers() | TEXT,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(TEXT, inner, max_size=3),
    max_leaves=6,
)


@given(
    st.dictionaries(TEXT, VALUES, min_size=1, max_size=3),
    VALUES,
    st.sampled_from([None, 0, 2, 4, "\t"]),
    st.sampled_from(["\n", "\r\n"]),
    st.booleans(),
)
def test_putting_then_deleting_gives_back_every_byte(theirs, ours, indent, newline, comments):
    text = json.dumps(theirs, indent=indent).replace("\n", newline)
    document = Document(text, comments=comments)
    document.append(("ours", "list"), ours)
    assert json.loads(document.text) == theirs | {"ours": {"list": [ours]}}
    document.delete(("ours", "list", 0))
    assert document.text == text


@pytest.mark.parametrize(
    "text",
    [
        '{\n  "a": 1 // one\n}\n',
        '{\n  "a": 1, // one\n  // "b": 2,\n}\n',
        '{ "a": 1 // one\n}',
        '// top\n{"a": "http://x/*y*/", /* , */ "b": [1,],}',
        "{\n  // nothing yet\n}\n",
        '{\r\n\t"a": 1 /* one */\r\n}\r\n// end',
    ],
)
def test_comments_and_trailing_commas_survive(text):
    document = Document(text, comments=True)
    theirs = document.value
    document.put(("mcp", "ours"), {"k": [1]})
    assert Document(document.text, comments=True).value == theirs | {"mcp": {"ours": {"k": [1]}}}
    document.delete(("mcp", "ours"))
    assert document.text == text


@pytest.mark.parametrize(
    "text", ['{"a": 1, // one\n"ours": 0, "b": 2}', '{"ours": 0, "a": 1, "b": 2}']
)
def test_deleting_from_the_middle_leaves_the_neighbours(text):
    document = Document(text, comments=True)
    document.delete(("ours",))
    assert document.value == {"a": 1, "b": 2}


@pytest.mark.parametrize("text", ['{"a": 1,}', "// c\n{}", "[]", '{"a"', "[" * 100_000])
def test_what_the_host_could_not_read_is_refused(text):
    with pytest.raises(Unreadable):
        Document(text)
