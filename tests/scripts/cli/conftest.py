"""The command line in this process, for tests that run many commands to check their words."""

import subprocess
from contextlib import chdir

import pytest
from click.testing import CliRunner

from scripts.cli import main
from tests.scratch import Command


class InProcess(Command):
    def run(self, *arguments, stdin="", cwd=None, env=None):
        if arguments[0] == "hook":  # it ends its process
            return super().run(*arguments, stdin=stdin, cwd=cwd, env=env)
        with chdir(cwd or self.folder), CliRunner().isolation(stdin, env) as streams:
            with pytest.raises(SystemExit) as ended:
                main.run(list(map(str, arguments)))
            out, error = (
                stream.getvalue().decode().replace("\r\n", "\n") for stream in streams[:2]
            )
        return subprocess.CompletedProcess(arguments, ended.value.code, out, error)


@pytest.fixture
def in_process(project):
    return InProcess(project)
