"""People at work in real git checkouts, each with a data folder of their own."""

from core.api import Memory
from core.model.drafts import Draft
from core.model.records import Kind, Status
from core.notes import saving
from core.upkeep.purge import purging
from tests.scratch import git


class Checkout:
    """Each method opens the memory anew, as a command does."""

    def __init__(self, root, home, clock):
        self.root, self.home, self.clock = root, home, clock

    def open(self, actor=None, **options):
        return Memory(str(self.root), str(self.home), actor, clock=self.clock, **options)

    def git(self, *arguments):
        return git(self.root, *arguments)

    def commit(self):
        self.git("add", "-A")
        self.git("commit", "-q", "--allow-empty", "-m", "Work")
        return self.git("rev-parse", "HEAD")

    def clone(self, name):
        root = self.root.parent / name
        self.git("clone", "-q", "--template=", "-c", f"user.name={name}", self.root, root)
        return Checkout(root, self.home.with_name(f"data-{name}"), self.clock)

    def worktree(self, branch):
        self.git("worktree", "add", "-q", "-b", branch, root := self.root.parent / branch)
        return Checkout(root, self.home, self.clock)

    def pull(self, other):
        self.git("pull", "-q", "--no-rebase", "--no-edit", other.root, "HEAD")

    def write(self, text="", actor=None, **fields):
        with self.open(actor) as memory:
            return memory.write(Draft(text, **fields))

    def decide(self, text, key="queue", share=True, **fields):
        return self.write(text, kind=Kind.DECISION, key=key, share=share, **fields).entry.id

    def act(self, id, action, reason=None):
        with self.open() as memory:
            return memory.act(id, action, reason)

    def share(self, id):
        with self.open() as memory:
            return saving.share(memory.ws, id)

    def purge(self, id):
        with self.open() as memory:
            return purging.purge(memory.ws, id).warnings[:-1]  # the last is about transcripts

    def entry(self, id):
        with self.open() as memory:
            return memory.show(id).entry

    def entries(self, include_all=False):
        with self.open() as memory:
            return memory.entries(include_all=include_all)

    def truth(self):
        """Each current text, with its flags."""
        return sorted(" ".join([e.record.text, *e.flags]) for e in self.entries())

    def states(self):
        """All that the resolver says of each record in view."""
        found = self.entries(include_all=True)
        return {e.id: (e.record.text, e.state) for e in found if e.status is not Status.ELSEWHERE}

    def warnings(self):
        with self.open() as memory:
            memory.entries()
            return memory.warnings

    def files(self, folder=""):
        return sorted((self.root / ".backstory" / folder).rglob("*.md"))

    def file_of(self, id):
        [path] = [path for path in self.files() if path.name.endswith(f"-{id[:8]}.md")
                  and path.parent.name != "events"]  # fmt: skip
        return path

    def put(self, name, content):
        path = self.root / ".backstory" / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    def edit(self, id, old, new):
        path = self.file_of(id)
        assert old.encode() in path.read_bytes()
        path.write_bytes(path.read_bytes().replace(old.encode(), new.encode()))
        return path


#: The opening of a script that has `ws`, for the current folder, and loads only what a hook does.
HOOKS_WORKSPACE = """
import os, sys
from core.model.records import Actor
from core.project import home, location
from core.share.watching import follow_changes
from core.store.workspace import Workspace
ws = Workspace(location.locate(os.getcwd(), home.find_home(None)), Actor(), on_open=follow_changes)
"""
