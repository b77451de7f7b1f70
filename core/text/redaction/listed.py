"""Secrets that stand on lines of their own, below the line that names them."""

from __future__ import annotations

from .names import FAINT, VARIANTS, Name
from .spans import Span
from .spoken import WRAPPING, carries_on
from .values import is_hexadecimal, is_machine_made, passes_for

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

_LONGEST_HEAD, _LONGEST_LINE, _MOST_SKIPPED = 80, 4_096, 4
#: How a line ends that announces a value: in prose, in code or in YAML.
_ANNOUNCING = (":", "\uff1a", "是", "は", "=", "= (", " is", " |", " |-", " >", " >-")


def below(text: str, name: Name) -> Iterator[Span]:
    head, ends, _ = text[name.end : name.end + _LONGEST_HEAD].partition("\n")
    position, head = name.end + len(head) + 1, head.strip(WRAPPING + "*\r").rstrip()
    ends_word = head in ("", ".") or head[0] in " :=" or not head[0].isascii()
    if not ends or not ends_word or name.is_command:
        return
    if head.strip() and not carries_on(name, head.split()[0].lower().strip(".,")):
        return
    is_announced = not head or head.endswith(_ANNOUNCING)
    if name.sureness == FAINT and not is_announced:
        return
    skipped = 0
    while skipped <= _MOST_SKIPPED and position < len(text):
        line = text[position : position + _LONGEST_LINE].partition("\n")[0]
        if "," in line.rstrip(", \r") and not head:  # a row under a table's heading
            return
        if not line.strip() or line.lstrip().startswith("```"):
            skipped += 1
        elif (value := _alone_in(line)) and _is_secret(name, value, is_announced):
            start = position + line.rindex(value)
            yield start, start + len(value), name.kind
            skipped = _MOST_SKIPPED
        else:
            return
        position += len(line) + 1


def _alone_in(line: str) -> str:
    """The line's one word, apart from a bullet, a label such as "prod:", or a remark after it."""
    words = line.partition(" (")[0].partition(" #")[0].split(None, 3) or [""]
    if len(words) > 1 and words[0] in ("-", "*", ">"):
        del words[0]
    if len(words) > 1 and words[0].endswith(":") and f" {words[0][:-1].lower()} " in VARIANTS:
        del words[0]
    # A sentence may go on after a long jumble, but a hash that opens a line is a commit's.
    is_long = len(words[0]) > 20 and words[0].isalnum() and not is_hexadecimal(words[0])
    is_alone = len(words) == 1 or is_long
    value = words[0].removeprefix("**").removesuffix("**") if is_alone else ""
    return value.rstrip(".,;").strip(WRAPPING)


def _is_secret(name: Name, value: str, is_announced: bool) -> bool:
    if value.endswith(":") or not passes_for(name, value):  # the first is a key in YAML
        return False
    is_short_hash = len(value) < 16 and is_hexadecimal(value)
    if name.is_password:
        return is_announced or (is_machine_made(value) and not is_short_hash)
    return len(value) >= 10 and not is_short_hash
