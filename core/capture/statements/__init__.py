"""Score each sentence of a prompt by how likely it is to outlast the task at hand.

A score is the log of those odds: the sum of what its cues weigh. Evidence that comes later, such
as the agent's reply, adds to it.
"""

from __future__ import annotations

from itertools import islice

from core.base.value import Value
from core.capture import grammar
from core.capture.statements import cues, forms, pastes
from core.capture.statements.sentence import Sentence
from core.capture.statements.weights import WEIGHTS
from core.records import Kind
from core.text import sentences

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

#: More outright rules than this in one prompt are a pasted document.
MOST = 15
CORRECTING = frozenset({"correction", "repeating"})
_LONGEST = 600
_MOST_SENTENCES = 80
#: A prompt this long is mostly a paste or a plan.
_DOCUMENT = 1_500
_POINTING = sentences.vocabulary("that this it so")
_REFERRING = ("it ", "its ", "thats ", "that is ", "this is ", "the latter ", "the former ")
_JOINTS = (" and btw ", " btw ", ", and ", ", but ", ", also ", " and ", " but ", "; ", " - ", ", ")
_RULE_HEADINGS = sentences.vocabulary(
    "rules conventions guidelines preferences decisions standards"
)
#: A prompt with none of these does not say that something holds in every project.
_WIDE = ("repo", "projec", "codebase", "everywhere", "projek", "proyec", "projet")
_WIDENING = frozenset(
    {"all", "any", "every", "each", "across", "whatever", "whichever", "matter", "regardless"}
    | {"everywhere", "allen", "todos", "tous"}
)


class Statement(Value):
    text: str  #: word for word
    kind: Kind
    cues: frozenset[str]

    @property
    def score(self) -> float:
        return WEIGHTS["base"] + sum(WEIGHTS[cue] for cue in sorted(self.cues))

    def given(self, *evidence: str) -> Statement:
        return self.replace(cues=self.cues.union(evidence))


def scored(typed: str) -> list[Statement]:
    """Every sentence of the person's own text, in order."""
    found: list[Statement] = []
    announced: Kind | None = None
    # Quotation marks round a whole prompt set it apart from nothing.
    is_wrapped = typed[:1] == typed[-1:] == '"' and typed.count('"') == 2
    for line in pastes.own_lines(typed[1:-1] if is_wrapped else typed):
        item = sentences.list_item(line)
        said = list(_sentences(item or line))[: max(_MOST_SENTENCES - len(found), 0)]
        if not said:
            continue
        if item and announced and len(item) <= _LONGEST and not item.endswith("?"):
            found.append(Statement(item, announced, frozenset({"stated", "scoped"})))
            continue
        announced = _announces(Sentence(said[-1])) if said[-1].endswith(":") else None
        found += _among(said[:-1] if announced else said)
    if sum(bool(statement.cues & {"stated", "general"}) for statement in found) > MOST:
        return []
    return [one.given("document") for one in found] if len(typed) > _DOCUMENT else found


def may_hold_everywhere(text: str) -> bool:
    lowered = text.lower()
    return any(map(lowered.__contains__, _WIDE)) and not _WIDENING.isdisjoint(sentences.words(text))


def may_correct(typed: str) -> bool:
    """False if no sentence would have one of the `CORRECTING` cues."""
    lines = (sentences.list_item(line) or line for line in pastes.own_lines(typed.strip('"')))
    said = islice((text for line in lines for text in _sentences(line)), _MOST_SENTENCES)
    return any(map(cues.may_correct, map(Sentence, said)))


def _sentences(line: str) -> Iterator[str]:
    """One that runs on without a full stop is cut at its commas."""
    for text in sentences.sentences(line):
        parts = [text] if len(text) <= _LONGEST else text.split(", ")
        for part in (part for part in parts if len(part) <= _LONGEST):
            yield from _without_rider(part)


def _without_rider(text: str) -> tuple[str, ...]:
    """A rule that rides on an order, as in "fix it, and never use eval", stands by itself."""
    lowered = text.lower()
    places = [(at, joint) for joint in _JOINTS if (at := lowered.find(joint)) > 0]
    if not places or len(lowered) != len(text) or not cues.opens_with_errand(text):
        return (text,)
    at, joint = min(places, key=lambda place: (place[0], -len(place[1])))
    order, rider = text[:at], text[at + len(joint) :]
    signs = cues.of(Sentence(rider))
    is_whole = order.count('"') % 2 == order.count("`") % 2 == 0
    return (order, rider) if is_whole and signs & {"stated", "general", "habit"} else (text,)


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
    for text in said:
        sentence = Sentence(text)
        if not sentence.words:
            continue
        signs = cues.of(sentence)
        if sentence.words in (["always"], ["ever"]):
            signs.add("stated")
        statement = Statement(text.removesuffix(":"), _kind(sentence, signs), frozenset(signs))
        points = _only_points(sentence)
        if found and (points or f"{' '.join(sentence.words[:2])} ".startswith(_REFERRING)):
            found[-1] = _joined(found[-1], statement)
        elif found and len(sentence.words) == 1 and not sentence.words[0].isalpha():
            found[-1] = found[-1].replace(text=f"{found[-1].text} {text}")  # a value, set apart
        elif not points:
            found.append(statement)
    return found


def _joined(before: Statement, pointer: Statement) -> Statement:
    """A sentence such as "Never do that again" means nothing without the one before it."""
    lent = pointer.replace(cues=pointer.cues - {"short", "pointing"})
    if lent.score <= before.score or len(before.text) + len(pointer.text) >= _LONGEST:
        return before
    return lent.replace(text=f"{before.text} {pointer.text}")


def _kind(sentence: Sentence, signs: set[str]) -> Kind:
    if "stated" in signs:
        return forms.kind_of(sentence) or Kind.CONSTRAINT
    if signs & {"environment", "dated", "person"}:
        return Kind.FACT
    return Kind.PREFERENCE if signs & {"wish", "soft"} else Kind.CONSTRAINT


def _only_points(sentence: Sentence) -> bool:
    rest = set(sentence.words) - grammar.FRAMING - {"do", "dont", "never", "ever", "again", "way"}
    return rest <= _POINTING
