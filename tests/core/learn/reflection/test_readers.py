import pytest

from core.health import configuring
from core.learn.reflection import readers
from tests.core.learn.reflection.steps import IMPLIED


def test_a_session_has_a_reader_only_once_its_own_carrier_has_run(talk):
    carried, other = talk(IMPLIED, session="s1").ws, talk(IMPLIED, session="s2").ws
    assert not readers.has_reader(carried)
    readers.mark_carried(carried, "claude", "s1")
    assert (readers.has_reader(carried), readers.has_reader(other)) == (True, False)


@pytest.mark.parametrize(
    ("name", "value", "expected"),
    [
        ("reflect_with", "ollama", True),
        ("reflect_with", "none", False),
        ("reflect_calls", "0", False),
        ("capture", "false", False),
    ],
)
def test_the_settings_come_before_a_carrier(talk, memory, name, value, expected):
    readers.mark_carried(talk(IMPLIED, session="s1").ws, "claude", "s1")
    configuring.configure(memory.ws, name, value, "user")
    assert readers.has_reader(talk(session="s1", ends=False).ws) is expected
    assert readers.has_reader(talk(session="s2", ends=False).ws) is expected
