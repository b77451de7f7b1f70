"""The README's example is a run of the real Claude Code client, with a scripted model."""

import json
import shlex

from tests import manual
from tests.core.learn.reflection.steps import LESSON, lesson
from tests.e2e.mock_model import Reply
from tests.e2e.test_learning import SCRIPT
from tests.scratch import LAUNCH


def test_the_readmes_example_is_what_claude_code_sends(client, backstory, shop, home):
    talk, at_start, on_error = map(str.splitlines, manual.blocks(manual.ROOT / "README.md", "text"))
    said, failing, error, working, reply = (line[7:] for line in talk)
    rule, fix = (lines[-1].partition(": ")[2] for lines in (at_start, on_error))
    claude = client("claude")
    backstory("init")
    (shop / "seed.sh").write_text(SCRIPT, encoding="utf-8")
    work = claude.runs(failing), claude.runs(working), Reply(reply)
    assert error in claude.turn(shop, said, *work, options=claude.shell).sent(1)

    # A session with no terminal ends before its reading does, so a second one waits for that.
    lessons = [
        lesson(rule, LESSON["quote"], "preference", reach="always"),
        lesson(fix, error, "gotcha", reach="topic", error=error, words=["seed"]),
    ]
    task, step = (line.rpartition(": ")[2] for line in at_start[1:3])
    read = {"lessons": lessons, "work": {"task": task, "next": step, "closed": []}}
    answer = Reply(json.dumps(read), when="Conversation:")
    doctor = shlex.join([*LAUNCH, "doctor", "--home", str(home)])
    wait = f"for _ in $(seq 100); do {doctor} | grep -q 'answered: [1-9]' && break; sleep .3; done"
    claude.turn(shop, "ok", claude.runs(wait), answer, options=claude.shell)

    later = claude.turn(shop, "Add a discount.", claude.runs(failing), options=claude.shell)
    assert manual.has_lines(later.sent(0), at_start) and fix not in later.sent(0)
    assert manual.has_lines(later.sent(1), on_error)
