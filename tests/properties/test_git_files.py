"""Git's own files, which hooks read without running git."""

import shutil
import subprocess
from pathlib import Path

import pytest

from core.project import git_config, reftable
from core.project.git import find_checkout
from tests.properties.damage import chances, damaged_text, saved
from tests.properties.outcomes import given

REFTABLES = Path(__file__).parents[1] / "core/project/reftables"
CONFIG = """[user]
\tname = "dev a" # at work
\temail = dev-a@example.invalid
[remote "origin"] url = https://example.invalid/a/\\
shop.git ; moved
[includeIf "gitdir:~/work/**/[a-z]*/"]
\tpath = ~/work.inc
[includeIf "onbranch:topic/"]
\tpath = "topic.inc"
[includeIf "hasconfig:remote.*.url:https://*/a/**"]
\tpath = ../remote.inc
[include]
\tpath = more.inc
[core]
\tfilemode
"""


def test_any_damaged_configuration_is_read_into_text(project, tmp_path):
    checkout = find_checkout(str(project))
    for chance in chances(300):
        with given(text := damaged_text(chance, CONFIG)):
            (tmp_path / "user/.gitconfig").write_bytes(saved(text))
            assert git_config.settings(checkout)["core.bare"] == "false"


def test_a_configuration_that_git_accepts_is_read_as_git_reads_it(tmp_path):
    path, compared = tmp_path / "config", 0
    for chance in chances(200):
        text = CONFIG
        for _ in range(chance.randint(1, 3)):
            at = chance.randrange(len(text))
            sign = chance.choice([*'"\\#; =\n[]é', "\r\n", "\\\n", '\\"', "\\t", '""', "\n[a]"])
            text = text[:at] + sign + text[at:]
        path.write_bytes(text.encode())
        done = subprocess.run(["git", "config", "-zlf", path], capture_output=True)
        if done.returncode == 0:
            pairs = (each.partition("\n") for each in done.stdout.decode().split("\0")[:-1])
            expected = [(name, value if has else "true") for name, has, value in pairs]
            with given(text):
                ours = list(git_config.in_file(str(path)))
                assert [x for x in ours if x[0][0] != "."] == [x for x in expected if "." in x[0]]
            compared += 1
    assert compared > 50


@pytest.mark.parametrize("hashes", ["sha1", "sha256"])
def test_any_damaged_reftable_gives_an_answer_or_none(tmp_path, hashes):
    folder = shutil.copytree(REFTABLES / hashes / "main", tmp_path / "reftable")
    tables = {path: path.read_bytes() for path in sorted(folder.glob("*.ref"))}
    for chance in chances(300):
        data = bytearray(tables[path := chance.choice(list(tables))])
        for _ in range(chance.randint(1, 4)):
            at = chance.choice([chance.randrange(len(data)), chance.randrange(40), len(data) - 20])
            data[at : at + 8] = chance.choice([b"\xff" * 8, b"\0" * 8, chance.randbytes(8)])
        with given(path.name, data):
            path.write_bytes(data)
            for ref in ("HEAD", "refs/heads/topic/7", "refs/heads/zz"):
                assert len(reftable.read(str(tmp_path), ref).encode()) < 4 * len(data) + 100
            assert sum(map(len, reftable.logs(str(tmp_path)))) < 1_000_000
        path.write_bytes(tables[path])
