from tests.core.learn.conftest import memory  # noqa: F401
