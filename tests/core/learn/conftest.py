import pytest

from core.model.records import Actor, Origin


@pytest.fixture
def hooks(open_memory, project, clock):
    """Capture, as one run of a hook in the given session has it."""

    def of(session="s1", host="claude", **options):
        actor = Actor(Origin.HOOK, host, session)
        return open_memory(project, actor, clock=clock, **options).capture

    return of


@pytest.fixture
def memory(memory):
    memory.create_store()
    return memory
