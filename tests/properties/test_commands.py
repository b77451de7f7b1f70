"""Shell lines, the guards that match them, and the errors that they print."""

import re
import shlex

from core.guards.avoided import avoided_in
from core.health.review import pending
from core.learn.capture import Capture
from core.lessons.errors import errors_in, errors_of
from core.model.records import Actor, Origin
from core.recall import moments
from core.text.calls import CommandLine
from core.text.shell import Command, commands_in
from tests.properties.damage import WORDS, chances, damaged_text
from tests.properties.outcomes import can_be_shown, given

LINES = (
    "cd web && CI=1 npx jest --watch=false src/cart.test.ts 2>&1 | tail -20",
    "uv run python -m pytest -q 'tests/test_cart.py::test total' > out.txt; echo $?",
    "git commit -m \"$(cat <<'EOF'\nIt's done (at last)\nEOF\n)\" && git push",
    "for f in *.py; do sudo -u web timeout 5 sed -i 's/a/b/' \"$f\"; done # tidy",
    "files=(a b); echo $((1 << 2)) `date` ${HOME:-x} $'a\\'b' <(ls) \\\n  more",
    "Set-Location C:\\shop; .\\gradlew.bat test",
)
SIGNS = (
    *"'\"`\\$(){}<>|&;#=\n\r\t", "$(", "${", "$'", "<<", "<<-", "2>&1", "''", "env ", "sudo -u ",
    "timeout ", "uv run ", "python -m ", "git ", "a=", "$(" * 500, '"$(' * 500, '`"' * 500,
)  # fmt: skip
OUTPUTS = (
    'Traceback (most recent call last):\n  File "/home/a/app.py", line 31, in <module>\n'
    "ModuleNotFoundError: No module named 'yaml'",
    "\x1b[31mError\x1b[0m: listen EADDRINUSE: address already in use :::3000",
    "/home/a/src/cart.ts(12,5): error TS2322: Type 'string' is not assignable to type 'number'.",
    "2031-01-05T10:22:31Z FATAL: could not connect to server at 10.0.0.7:5432 after 31 ms",
    "bash: line 1: pnpm: command not found",
    "Error: ENOENT: no such file or directory, open '/home/a/shop/.env.test'",
)


def line_from(chance):
    line = chance.choice(LINES) if chance.random() < 0.8 else ""
    for _ in range(chance.randint(1, 4)):
        at = chance.randint(0, len(line))
        line = line[:at] + chance.choice(SIGNS) + line[at + chance.choice([0, 0, 1, 9, 99]) :]
    return damaged_text(chance, line) if chance.random() < 0.3 else line


def test_any_line_is_read_into_words():
    for chance in chances(1000):
        with given(line := line_from(chance)):
            command = Command(line)
            assert all(command.main) and len(command.jobs) == len(command.programs)
            assert all(isinstance(word, str) for word in (*command.targets, *command.words))
            assert command.is_sure in (True, False) and not command.runs("cargo publish")
            for powershell in (False, True):
                assert all(each.words for each in commands_in(line, powershell=powershell))
                assert not CommandLine(line, powershell=powershell).matches("cargo publish*")


def test_a_guard_sees_its_command_beside_any_quoted_text_and_never_inside_it():
    for chance in chances(500):
        text = f"{line_from(chance)}; cargo publish; {line_from(chance)}"
        ways = (f"echo {shlex.quote(text)}", f"cat <<'THE_END'\n{text}\nTHE_END\ntrue")
        with given(harmless := chance.choice(ways)):
            assert not CommandLine(harmless).matches("cargo publish*")
            joint = chance.choice(["; ", " && ", "\n", " | "])
            assert CommandLine(f"{harmless}{joint}cargo publish").matches("cargo publish*")


def test_any_rule_gives_only_patterns_that_can_be_matched():
    rules = (
        "Never run `npm install` or yarn add, use `pnpm add` instead.",
        "Don't pass --no-verify, and `git push -f` is banned.",
    )
    for chance in chances(500):
        with given(rule := damaged_text(chance, chance.choice(rules))):
            assert not any(map(CommandLine("ls").matches, avoided_in(rule)))


def test_any_output_gives_a_few_short_errors():
    for chance in chances(500):
        with given(output := damaged_text(chance, chance.choice(OUTPUTS))):
            errors = errors_of(Command("make"), output, ok=chance.choice([False, None]))
            assert len(errors) <= 3
            for error in errors:
                assert error.line.encode() and len(error.line) <= 141 and "\n" not in error.line


def test_an_error_keeps_its_signature_whatever_its_numbers_folders_and_line_ends():
    for chance in chances(200):
        output = chance.choice(OUTPUTS)
        again = re.sub(r"(?<!\[)\b\d+\b", lambda _, c=chance: str(c.randrange(10**4)), output)
        again = again.replace("/home/a", chance.choice(["/srv/x-1", "C:\\Users\\é", "~", ".."]))
        with given(again := again.replace("\n", "\r\n") + chance.choice(["", "\r\n", "\n\n"])):
            first, second = (errors_in(each, "make")[0].signature for each in (output, again))
            assert first == second


def test_whatever_is_learned_from_commands_can_be_stored_and_shown(open_memory, project):
    memory = open_memory(project, Actor(Origin.HOOK, "claude", "s1"))
    for chance in chances(40):
        line, output = line_from(chance), damaged_text(chance, chance.choice(OUTPUTS))
        with given(line, output, cured := f"MODE={shlex.quote(chance.choice(WORDS))} {line}"):
            for ran in (line, False, output), (cured, True, ""):
                moments.after_command(memory.ws, Capture(memory.ws).command(*ran), 2000, None)
    assert any(entry.record.is_lesson for entry in pending(memory.ws).proposals)
    can_be_shown(memory)
