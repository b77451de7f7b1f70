"""Find the sentences of a prompt that are meant to outlast the task at hand."""

from __future__ import annotations

from core.base.value import Value
from core.capture import grammar
from core.capture.statements import forms, pastes
from core.capture.statements.sentence import Sentence
from core.records import Kind
from core.text import sentences

#: More than this in one prompt is a pasted document.
MOST = 15
_LONGEST = 600
_MOST_SENTENCES = 200
_POINTING = sentences.vocabulary("that this it so")
_RULE_HEADINGS = sentences.vocabulary(
    "rules conventions guidelines preferences decisions standards"
)


class Statement(Value):
    text: str  #: word for word
    kind: Kind


def lasting(typed: str) -> list[Statement]:
    """The lasting statements in the person's own text, in order."""
    found: list[Statement] = []
    announced: Kind | None = None
    budget = _MOST_SENTENCES
    for line in pastes.own_lines(typed):
        item = sentences.list_item(line)
        said = [
            text for text in sentences.sentences(item or line)[:budget] if len(text) <= _LONGEST
        ]
        budget -= len(said)
        if not said:
            continue
        if item and announced and len(item) <= _LONGEST and not item.endswith("?"):
            found.append(Statement(item, announced))
            continue
        announced = _announces(Sentence(said[-1])) if said[-1].endswith(":") else None
        found += _among(said[:-1] if announced else said)
    return found if len(found) <= MOST else []


def _announces(lead_in: Sentence) -> Kind | None:
    """The kind of the list that follows, as in "House rules:" or "From now on:"."""
    if lead_in.is_temporary:
        return None
    if lead_in.has("decided|decisions|agreed"):
        return Kind.DECISION
    if _RULE_HEADINGS.intersection(lead_in.words) or lead_in.has("remember|keep in mind"):
        return Kind.CONSTRAINT
    return Kind.CONSTRAINT if lead_in.is_scoped or lead_in.words[-1:] == ["always"] else None


def _among(said: list[str]) -> list[Statement]:
    found: list[Statement] = []
    for number, text in enumerate(said):
        sentence = Sentence(text)
        emphatic = sentence.words in (["always"], ["ever"])
        if not (kind := Kind.CONSTRAINT if emphatic else forms.kind_of(sentence)):
            continue
        if _only_points(sentence):
            # "Never do that again" means nothing without the sentence before it.
            if not number or (found and found[-1].text == said[number - 1]):
                continue
            text = f"{said[number - 1]} {text}"
        found.append(Statement(text.removesuffix(":"), kind))
    return found


def _only_points(sentence: Sentence) -> bool:
    rest = set(sentence.words) - grammar.FRAMING - {"do", "dont", "never", "ever", "again", "way"}
    return rest <= _POINTING
