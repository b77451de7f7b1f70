import os
from pathlib import Path

import pytest

from core.project.location import locate
from scripts.hosts import install
from scripts.hosts.survey import HOSTS


class Wirer:
    """`init` and `uninstall` in this process, and what they leave on disk."""

    def __init__(self, root):
        self.root, self.user = root, Path(os.environ["HOME"])

    def site(self, folder=None):
        return install.site_of(locate(str(folder or self.root)))

    def init(self, names="claude", scope="local", folder=None, **options):
        hosts = [HOSTS[name] for name in names.split(",")]
        return install.install(self.site(folder), hosts, scope, **options)

    def uninstall(self, names=None, *scopes):
        hosts = [HOSTS[name] for name in (names.split(",") if names else HOSTS)]
        return install.uninstall(self.site(), hosts, scopes or ("local", "project"))

    def path(self, name):
        return self.user / name[2:] if name.startswith("~/") else self.root / name

    def put(self, name, content):
        path = self.path(name)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    def text(self, name):
        return self.path(name).read_bytes().decode()

    def snapshot(self):
        paths = (path for base in (self.root, self.user) for path in base.rglob("*"))
        return {path: path.read_bytes() if path.is_file() else None for path in paths}


@pytest.fixture
def wirer(project):
    return Wirer(project)
