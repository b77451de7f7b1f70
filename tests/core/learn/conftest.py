import pytest


@pytest.fixture
def memory(memory):
    memory.ws.create_store()
    return memory
