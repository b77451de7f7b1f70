import pytest

from core.model.errors import BadInput
from dashboard import server


@pytest.fixture
def taken():
    with server.listen(0) as listener:
        yield listener.getsockname()[1]


def test_it_listens_on_loopback_alone():
    with server.listen(0) as listener:
        assert listener.getsockname()[0] == "127.0.0.1"


def test_a_named_port_that_is_taken_is_refused_with_what_to_do(taken):
    with pytest.raises(BadInput, match=f"Port {taken} is in use.*--port"):
        server.listen(taken)


def test_without_a_named_port_the_next_free_one_is_taken(taken):
    with server.listen(None, first=taken) as listener:
        assert listener.getsockname()[1] != taken
