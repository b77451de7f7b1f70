"""A copy of the source to install from, and a way to run installers."""

import os
import shutil
import subprocess
from pathlib import Path

from tests.scratch import git, make_repository

REPOSITORY = Path(__file__).parents[2]
# Before the scratch HOME hides the package cache and index that this run was set up with.
OUTER_ENVIRON = dict(os.environ)


def run(*command, **options):
    done = subprocess.run(command, capture_output=True, encoding="utf-8", **options)
    assert done.returncode == 0, done.stderr
    return done.stdout


def source_repository(folder):
    """A fresh repository of the files as they are now, committed or not."""
    make_repository(folder)
    listed = ["git", "ls-files", "-z", "--cached", "--others", "--exclude-standard"]
    for name in run(*listed, cwd=REPOSITORY, env=OUTER_ENVIRON).split("\0"):
        if (REPOSITORY / name).is_file():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(REPOSITORY / name, folder / name)
    git(folder, "add", "-A")
    git(folder, "commit", "-qm", "Backstory")
    return folder
