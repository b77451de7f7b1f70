import pytest

from core.api import Memory
from core.model.drafts import Draft, guards_from
from core.model.records import Kind


@pytest.fixture
def shop(project):
    """A project with a store, which holds a note on a file and a guard."""
    (project / "cart.py").write_text("TOTAL = 0\n", "utf-8")
    with Memory(str(project)) as memory:
        memory.write(
            Draft("Invoices are rounded half up.", kind=Kind.DECISION, anchors=("cart.py",))
        )
        guards = guards_from(["npm install*"], enforce=False)
        memory.write(Draft("Packages come from pnpm.", guards=guards))
    return project
