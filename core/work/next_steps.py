"""Find where a reply or a summary says what is to be done next."""

from __future__ import annotations

from ..text import sentences

LIMIT = 400
_LONGEST_LIST = 30
_DONE = ("[x]", "[X]", "✅", "~~")

_HEADINGS = (
    "next", "next step", "next steps", "next up", "up next", "whats next", "todo", "to do",
    "todos", "remaining", "remaining work", "remaining tasks", "remaining steps", "still to do",
    "left to do", "whats left", "pending", "pending tasks", "follow-up", "follow-ups",
    "follow up", "outstanding", "still open", "open items", "not done yet", "next action",
    "next actions", "next time", "next session", "what remains",
)  # fmt: skip
_QUALIFIERS = sentences.vocabulary("recommended the my our immediate")
_OPENINGS = (
    "next is ", "next comes ", "next up ", "up next ",
    "what remains ", "whats left ", "all that remains ", "all thats left ", "still to do ",
    "tomorrow ill ", "tomorrow we ", "next time we ", "next time ill ", "next session ",
)  # fmt: skip
_PHRASES = (
    " next i ", " next ill ", " next we ", " next well ", " next lets ", " next you ",
    " next step is ", " next steps are ", " next step will ", " next step would ",
    " next task is ", " next thing to ", " still need to ", " still needs to ", " still have to ",
    " remains to be ", " remaining work is ", " remaining step is ", " remaining task is ",
    " left to do is ", " only thing left ",
)  # fmt: skip
#: Every phrase above has one of these in it, which spares most sentences a closer look.
_HINTS = ("next", "remain", "left", "still", "tomorrow", ":")
_INTENTIONS = (" ill ", " i will ", " well ", " we will ", " we should ", " going to ", " plan to ")
_FINISHED = (
    "nothing left", "nothing is left", "nothing remains", "nothing else remains", "no next step",
    "no further step", "there is nothing left", "theres nothing left", "there are no next step",
)  # fmt: skip
#: They make a step an offer, which nobody has taken up.
_OFFERING = sentences.vocabulary("if can could may might optional optionally consider want")
_NOTHING = ("none", "nothing", "n/a", "no remaining", "no pending", *_FINISHED)


def split(text: str) -> tuple[str, str | None]:
    """The rest of the prose on one line, and the next steps word for word.

    The steps are "" if the text says that there are none, and None if it does not say.
    """
    lines = [
        line.strip() for line in sentences.unfenced_lines(text) if not line.startswith((">", "|"))
    ]
    lines = [line for line in lines if line]
    rest: list[str] = []
    listed: list[str] = []
    spoken: list[str] = []
    number = 0
    while number < len(lines):
        line = sentences.list_item(lines[number]) or lines[number]
        number += 1
        label, _, after = line.partition(":")
        if not _is_heading(label):
            for past, ahead in map(_cut, sentences.sentences(line.lstrip("# "))):
                rest += [past] if past else []
                spoken += [ahead] if ahead else []
        elif after := after.strip("* "):
            listed.append(after)
        else:
            section = _section(lines[number : number + _LONGEST_LIST])
            listed += [step.removeprefix("[ ] ") for step in section if not step.startswith(_DONE)]
            number += len(section)
    if not listed and not spoken:
        finished = any(_plain(sentence).startswith(_FINISHED) for sentence in rest[-3:])
        return " ".join(rest), "" if finished else None
    steps = [step for step in listed or spoken if not _plain(step).startswith(_NOTHING)]
    if steps and not (steps := [step for step in steps if _is_firm(step)]):
        return " ".join(rest), None
    steps = list(map(sentences.without_next_label, steps))
    joined = "; ".join([step.rstrip(".;") for step in steps[:-1]] + steps[-1:])
    return " ".join(rest), sentences.shortened(joined, LIMIT)


def _is_firm(step: str) -> bool:
    """A question or an offer is no step, and nor is a sentence that only leads in to some."""
    return not step.rstrip("*").endswith(("?", ":")) and _OFFERING.isdisjoint(sentences.words(step))


def _plain(text: str) -> str:
    return " ".join(sentences.words(text))


def _is_heading(label: str) -> bool:
    if len(label) > 48:
        return False
    kept = [
        word for word in sentences.words(label) if word[0].isalpha() and word not in _QUALIFIERS
    ]
    return " ".join(kept) in _HEADINGS


def _section(lines: list[str]) -> list[str]:
    """The list under a heading, or else its first paragraph."""
    steps: list[str] = []
    for line in lines:
        item = sentences.list_item(line)
        if line.startswith("#") or (item or line).rstrip("*").endswith(":"):
            break
        if item is None:
            return steps or [line]
        steps.append(item)
    return steps


def _cut(sentence: str) -> tuple[str, str]:
    """The sentence, parted before the clause that looks ahead."""
    lowered = sentence.lower()
    if sentence.endswith("?") or not any(hint in lowered for hint in _HINTS):
        return sentence, ""
    clauses = sentence.split("; ")
    for number, clause in enumerate(clauses):
        plain = f" {_plain(clause)} "
        if (
            plain[1:].startswith(_OPENINGS)
            or (clause.lower().startswith("next, ") and not _is_narration(plain))
            or (":" in clause and _is_heading(clause.partition(":")[0]))
            or (any(phrase in plain for phrase in _PHRASES) and not _is_narration(plain))
            or (plain.endswith(" next ") and any(phrase in plain for phrase in _INTENTIONS))
        ):
            past, ahead = "; ".join(clauses[:number]), "; ".join(clauses[number:])
            return f"{past}." if number else "", ahead
    return sentence, ""


def _is_narration(plain: str) -> bool:
    """As in "Next I ran the tests" and "Next, the parser reads the header"."""
    subject, verb, *_ = [*plain.partition(" next ")[2].split(), "", ""]
    if subject in ("i", "we"):
        return (verb.endswith("ed") and verb != "need") or verb in ("ran", "wrote", "made", "built")
    return subject in ("the", "it", "this", "a", "each") and " needs " not in plain
