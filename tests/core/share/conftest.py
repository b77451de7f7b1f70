import pytest

from tests.core.share.checkouts import Checkout


@pytest.fixture
def dev(project, home, clock):
    """The first person's checkout."""
    return Checkout(project, home, clock)
