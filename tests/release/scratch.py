"""For the scripts in this folder: what `conftest.py` gives a test."""

import os
import tempfile
from contextlib import chdir, contextmanager
from pathlib import Path
from unittest import mock

from tests.scratch import make_repository


@contextmanager
def scratch_project():
    with tempfile.TemporaryDirectory() as name:
        top = Path(name).resolve()
        (user := top / "user").mkdir()
        (user / ".gitconfig").write_text(
            "[user]\nname = dev-a\nemail = dev-a@example.invalid\n[init]\ndefaultBranch = main\n",
            encoding="utf-8",
        )
        environment = {
            **{name: os.environ[name] for name in ("PATH", "SYSTEMROOT") if name in os.environ},
            **dict.fromkeys(("HOME", "USERPROFILE"), str(user)),
            "GIT_CONFIG_NOSYSTEM": "1",
            "BACKSTORY_HOME": str(top / "data"),
            "BACKSTORY_EMBEDDER": "none",
        }
        with mock.patch.dict(os.environ, environment, clear=True), chdir(user):
            yield make_repository(top / "shop")
