"""The sentences that a person says hold in all of their projects, and never those beside them.

A wrong "yes" carries one project's words into every other, so the person has to say it outright.
"""

from __future__ import annotations

from core.capture.statements import Statement, cues, pastes
from core.capture.statements.sentence import Sentence
from core.records import HINT, Kind
from core.text import sentences

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

_PLACES = sentences.vocabulary(
    "repo repos repository repositories project projects codebase codebases"
)
_INTO = sentences.vocabulary("in across throughout")
#: These also speak of the projects that a program lists, as in "show the owner for every project".
_ONTO = sentences.vocabulary("for on to")
_HOLDING = sentences.vocabulary("applies goes holds rule true remember")
_LEADING_IN = sentences.vocabulary("also and but so oh ok please btw remember note")
_WISHING = sentences.vocabulary("want like prefer use always never dont")
_THAT = sentences.vocabulary("that this it")
_ALL = sentences.vocabulary("all any every each")
_BETWEEN = sentences.vocabulary("of my single one other future new git personal")
#: After "every project", these narrow it to some, as in "in every project of this solution".
_NARROWING = sentences.vocabulary(
    "in of under inside within here that which with where from card cards file files folder"
    " folders page pages view list row directory name root settings"
)
_OTHERWISE = (
    "whatever project|whatever repo|whatever the project|whatever the repo|whichever project"
    "|whichever repo|no matter the project|no matter the repo|no matter which project"
    "|no matter which repo|no matter what project|no matter what repo|regardless of the project"
    "|regardless of the repo|regardless of project|regardless of repo|across my projects"
    "|across my repos|across my repositories|everywhere i work|everywhere i code"
    "|in allen meinen projekten|in all meinen projekten|en todos mis proyectos"
    "|dans tous mes projets|em todos os meus projetos"
)
_POINTING = sentences.vocabulary(
    "that this it thats same the goes applies holds is true rule and too also do remember please"
    " by way btw a"
)
_JOINTS = ("; ", ", but ", " but ", ", and ", ", though ", ", while ", ", whereas ", " and ", " - ")
_HERE = "here|this repo|this repository|this project|this codebase|this one|this service|this app"
_NOT_ONLY_HERE = "not just|not only|here and|here or|including"
_LONGEST, _MOST = 600, 15


def found_in(typed: str) -> list[str]:
    """Word for word, each as it stands in `typed`."""
    found, announced = [], False
    for line in pastes.own_lines(typed):
        item = sentences.list_item(line)
        if item and announced:
            found += [] if Sentence(item).has(_HERE) or item.endswith("?") else [item]
            continue
        said = sentences.sentences(item or line)
        rest = _beside_the_phrase(said[-1]) if said and said[-1].endswith(":") else None
        announced = rest is not None and len(rest[0]) <= 6 and not _is_in_doubt(said[-1])
        found += _among(said[:-1] if announced else said)
    found = [text for text in found if len(text) <= _LONGEST and text in typed]
    return found if len(found) <= _MOST else []


def _among(said: list[str]) -> Iterator[str]:
    for before, text in zip(["", *said], said, strict=False):
        if len(text) > _LONGEST or _beside_the_phrase(text) is None:
            continue
        text = _own_clause(text)
        if (rest := _beside_the_phrase(text)) is None or _is_in_doubt(text):
            continue
        if not _POINTING.issuperset(rest[0]):
            yield from [text] if _is_rule(*rest) else []
        elif before and not Sentence(before).has(_HERE) and _is_rule(sentences.words(before)):
            yield f"{before} {text}"  # as in "Use tabs. That goes for all my repos."


def _own_clause(text: str) -> str:
    """Less a clause about this project, or an errand that the rule rides on."""
    for joint in _JOINTS:
        first, found, second = text.partition(joint)
        for own, other in ((first, second), (second, first)) if found else ():
            aside = Sentence(other)
            is_local = aside.has(_HERE) and len(aside.words) > 3 and not aside.has(_NOT_ONLY_HERE)
            rides = other is first and cues.opens_with_errand(other) and joint != " and "
            if (is_local or rides) and _beside_the_phrase(own) and not _beside_the_phrase(other):
                return _own_clause(own.strip(" ,"))
    return text


def _beside_the_phrase(text: str) -> tuple[list[str], bool] | None:
    """A sentence's other words, and whether it is put as a rule. None if it has no such phrase."""
    said = Sentence(text).words
    for start, end in _phrases(said):
        before = said[:start]
        declines = "dont" in before and not _THAT.isdisjoint(before[-1:])
        if not declines and before[-1:] not in (["not"], ["except"]):
            wishes = "my" in said[start:end] and not _WISHING.isdisjoint(before[:2])
            return before + said[end:], wishes or _LEADING_IN.issuperset(before)
    return None


def _phrases(said: list[str]) -> Iterator[tuple[int, int]]:
    for end, word in enumerate(said, 1):
        if word not in _PLACES:
            continue
        start = end - 2
        start -= start > 0 and said[start - 1] == "my"  # as in "all my Python projects"
        while start > 0 and said[start] in _BETWEEN:
            start -= 1
        after = said[end : end + 2]
        is_mine = "my" in said[start:end] or after[-1:] in (["mine"], ["i"])
        is_narrowed = not is_mine and not _NARROWING.isdisjoint(after[:1])
        if start >= 0 and said[start] in _ALL and not is_narrowed:
            is_plain = (
                is_mine or "future" in said[start:end] or not _HOLDING.isdisjoint(said[:start])
            )
            is_plain |= start == 1 and said[start] != "each"
            if start and (said[start - 1] in _INTO or (is_plain and said[start - 1] in _ONTO)):
                yield start - 1, end
            elif is_mine and not start:
                yield start, end
    joined = f" {' '.join(said)} "
    for phrase in _OTHERWISE.split("|"):
        if (at := joined.find(f" {phrase} ")) >= 0:
            yield (start := joined.count(" ", 0, at)), start + phrase.count(" ") + 1


def _is_in_doubt(text: str) -> bool:
    meant = Sentence(text.replace("not just here", "here"))
    return not cues.of(meant).isdisjoint({"question", "temporary", "doubt"})


def _is_rule(words: list[str], is_put_so: bool = False) -> bool:
    """Not a report or an errand, such as "I looked in all my repos"."""
    signs = cues.of(Sentence(" ".join(words))) - {"short", "pointing"}
    statement = Statement("", Kind.PREFERENCE, frozenset({*signs, "scoped"}))
    return statement.score >= HINT or (is_put_so and not signs & {"fault", "at hand"})
