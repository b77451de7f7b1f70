"""The share of invented secrets that redaction catches, and the ordinary text that it alters.

[uv run --with detect-secrets] python -m benchmarks.secrets [FOLDER] [--mistakes]

FOLDER holds JSON Lines files of ordinary text. With detect-secrets installed, it is run on the
same secrets, and counts as catching one if it reports anything in its text as any type of file.
"""

from __future__ import annotations

import argparse
import json
import random
import re
import string
import tempfile
from collections.abc import Iterator
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path

from core.text.redaction import MARK, redact

ORDINARY = "ordinary"
_ALNUM = string.ascii_letters + string.digits
_WORDS = ("winter", "Falcon", "maple", "Harbour", "quartz", "Otter")
_PREFIXES = (("ghp_", 36), ("glpat-", 20), ("sk-ant-api03-", 93), ("npm_", 36), ("sk_live_", 24))
_FILE_TYPES = ("txt", "env", "yaml", "py")
_EACH = 10


def settings() -> dict[str, list[str]]:
    groups: dict[str, list[str]] = {}
    for line in Path(__file__).with_name("secret_settings.txt").read_text("utf-8").splitlines():
        if line.startswith("["):
            group = groups[line.strip("[]")] = []
        elif not line.startswith("#"):
            group.append(line.replace("\\n", "\n").replace("\\t", "\t").replace("\\\\", "\\"))
    return groups


def _invented(sort: str, chance: random.Random) -> str:
    def run(length: int, alphabet: str = _ALNUM) -> str:
        return "".join(chance.choices(alphabet, k=length))

    word, number = chance.choice(_WORDS), chance.randint(10, 2030)
    prefix, length = chance.choice(_PREFIXES)
    passwords = [f"{word}{number}", f"{word}{number}!", f"{number}#{word}", run(12), run(20)]
    choices = {
        "P": [*passwords, run(5) + chance.choice("!#%*_-") + run(6)],
        "K": [run(32, "0123456789abcdef"), run(24), run(40), run(40, _ALNUM + "+/")],
        "A": ["AKIA" + run(16, string.ascii_uppercase)],
        "T": [prefix + run(length)],
    }
    return chance.choice(choices[sort])


def filled(setting: str, chance: random.Random) -> tuple[str, list[str]]:
    """A text, and the secrets in it."""
    pieces = re.split(r"<([PKAT])>", setting)
    pieces[1::2] = secrets = [_invented(sort, chance) for sort in pieces[1::2]]
    return "".join(pieces), secrets


def is_caught(text: str, secrets: list[str]) -> bool:
    clean = redact(text)[0]
    return not any(secret[:6] in clean or secret[-6:] in clean for secret in secrets)


def _is_reported(text: str, folder: str) -> bool:
    scan = import_module("detect_secrets.core.scan")
    for suffix in _FILE_TYPES:
        path = Path(folder, f"text.{suffix}")
        path.write_text(text + "\n", encoding="utf-8")
        if any(scan.scan_file(str(path))):
            return True
    return False


def _reported(groups: dict[str, list[str]]) -> dict[str, int]:
    if not find_spec("detect_secrets"):
        return {}
    defaults = import_module("detect_secrets.settings").default_settings
    with defaults() as chosen, tempfile.TemporaryDirectory() as folder:
        # That one would send what it finds to the provider.
        chosen.disable_filters(
            "detect_secrets.filters.common.is_ignored_due_to_verification_policies"
        )
        return {name: sum(_is_reported(t, folder) for t in texts) for name, texts in groups.items()}


def _compare(seed: int, *, mistakes: bool) -> None:
    chance, groups = random.Random(seed), settings()
    ordinary = groups.pop(ORDINARY)
    cases = {
        name: [filled(setting, chance) for setting in group for _ in range(_EACH)]
        for name, group in groups.items()
    }
    texts = {name: [text for text, _ in group] for name, group in cases.items()}
    theirs = _reported(texts | {ORDINARY: ordinary})
    missed = {name: [c[0] for c in group if not is_caught(*c)] for name, group in cases.items()}
    altered = [clean for text in ordinary if (clean := redact(text)[0]) != text]
    rows = [(n, len(cases[n]), len(cases[n]) - len(missed[n]), theirs.get(n, 0)) for n in cases]
    rows.append(
        ("all secrets", sum(r[1] for r in rows), sum(r[2] for r in rows), sum(r[3] for r in rows))
    )
    rows.append(("ordinary look-alikes", len(ordinary), len(altered), theirs.get(ORDINARY, 0)))
    print(f"{'':24}{'texts':>6}{'Backstory':>11}{'detect-secrets':>16}")
    for name, count, ours, other in rows:
        print(
            f"{name:24}{count:6}{ours / count:11.1%}{f'{other / count:.1%}' if theirs else '-':>16}"
        )
    if mistakes:
        print(*(f"missed: {text!r}" for group in missed.values() for text in group), sep="\n")
        print(*(f"altered: {text!r}" for text in altered), sep="\n")


def _strings(value: object) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict | list):
        for item in value.values() if isinstance(value, dict) else value:
            yield from _strings(item)


def texts_in(folder: Path) -> list[str]:
    """Each string of several words, once."""
    files = sorted(folder.rglob("*.jsonl"))
    rows = [json.loads(line) for path in files for line in path.read_bytes().splitlines()]
    return [text for text in dict.fromkeys(_strings(rows)) if " " in text]


def _alterations(folder: Path, *, mistakes: bool) -> None:
    texts = texts_in(folder)
    altered = [(text, clean) for text in texts if (clean := redact(text)[0]) != text]
    print(f"Altered {len(altered)} of {len(texts):,} texts ({sum(map(len, texts)):,} characters).")
    for text, clean in altered if mistakes else ():
        kept = set(clean.split("\n"))
        for line in (line for line in text.split("\n") if line not in kept):
            at = max(redact(line)[0].find(MARK), 0)
            print(f"  {line[max(at - 70, 0) : at + 60]!r}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", nargs="?", type=Path)
    parser.add_argument("--mistakes", action="store_true", help="list what is missed or altered")
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    _compare(arguments.seed, mistakes=arguments.mistakes)
    if arguments.folder:
        _alterations(arguments.folder, mistakes=arguments.mistakes)


if __name__ == "__main__":
    main()
