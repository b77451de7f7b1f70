"""What a prompt asks for, and whether it sets a new task or carries on with the last. Pure."""

from __future__ import annotations

from itertools import takewhile

from ..text import sentences
from ..text.english import STOP_WORDS

_ORDERS = sentences.vocabulary(
    "add build implement create write fix make refactor migrate port rename remove delete replace"
    " update upgrade change convert move rewrite redesign support extract split investigate debug"
)
_SLIGHT = STOP_WORDS | sentences.vocabulary(
    "please pls now ok okay thanks great cool nice hi hey hello lets next yes y u want need like id"
)
_POINTING = sentences.vocabulary("no not it that this them those too again also still")
_ASKING = sentences.vocabulary("what whats why how where which who explain show tell remind")
_ANSWERING = sentences.vocabulary("yes yeah yep yup sure no nope nono already agreed exactly 1")
_POLITE = ("can you", "can u", "could you", "can we", "please", "pls", "lets", "let us")
_WISHES = ("i want", "id like", "i would like", "we need", "we should")
_RETRACTING = sentences.vocabulary("instead forget scrap revert undo")
_JOINING = sentences.vocabulary("then but and or if also")
_CHOICES = sentences.vocabulary("1 2 3 these option suggested recommendation proceed continue")
#: Words that could be said of any piece of work.
_VAGUE = _SLIGHT | _ORDERS | sentences.vocabulary(
    "go going ahead help figure take look see try work works sure good fine right alright sorry"
    " actually first second last one new next step steps task tasks plan changes issue issues"
    " problem error errors thing things way proper accordingly necessary think seems resolve"
    " keep working get started debugging"
)  # fmt: skip
_FEWEST = 3
#: A prompt of more characters than this is no passing remark, and cannot be quoted whole.
_BRIEF = 160


def request_in(prompt: str, *, is_first: bool = False) -> str:
    """Its words from where it asks for work, or "" if they would not tell a stranger what work."""
    said = sentences.sentences(prompt[:600])[:4] or [""]
    for number, sentence in enumerate(said):
        opening = sentences.bare_word(sentence.partition(" ")[0])
        fewest = 1 if opening in _ORDERS and not number else 2
        goes_on = number and opening in _JOINING
        if _asks(sentence) and not goes_on and _stands_alone(sentence, fewest):
            return " ".join(said[number:])
    # A fault is reported in a statement. After the first prompt a statement may be a reply, which
    # can be ruled out only if it is brief and in English.
    is_brief = len(prompt) <= _BRIEF and prompt.isascii() and all(map(_asks, said[1:]))
    is_report = is_task(said[0]) and ": " not in said[0] and _stands_alone(said[0], _FEWEST)
    return prompt if is_report and (is_first or (is_brief and not follows_up(prompt))) else ""


def follows_up(prompt: str) -> bool:
    """Whether it is a nod, a choice or a correction, which leaves the last request standing."""
    said = sentences.words(prompt[:_BRIEF])
    leans = said[:1] in (["you"], ["u"]) or "still" in said or not _POINTING.isdisjoint(said[:2])
    is_slight = len(prompt) <= _BRIEF and (leans or not is_substantial(prompt))
    return is_slight and _RETRACTING.isdisjoint(said)


def _asks(sentence: str) -> bool:
    """Whether it asks for work, and not for an answer or for work to be sent on."""
    opening = sentences.words(sentence[:80])[:5]
    joined = f" {' '.join(opening)} "
    is_polite, is_wish = (any(f" {each} " in joined for each in of) for of in (_POLITE, _WISHES))
    is_told = (is_wish or is_order(sentence)) and not sentence.endswith("?")
    return (is_polite or is_told) and _ASKING.isdisjoint(opening[:4]) and not is_shipping(sentence)


def _stands_alone(sentence: str, fewest: int) -> bool:
    """It names its subject, in prose, before it points at anything. A paste is mostly symbols."""
    said = sentences.words(sentence[:_BRIEF])
    if sum(word.isalpha() for word in said) <= 0.6 * len(said) or _is_answer(sentence):
        return False
    before = takewhile(lambda word: word not in _POINTING and word not in _CHOICES, said)
    named = [word for word in before if word not in _VAGUE and not word.isdigit()]
    # Some languages put no spaces between words.
    return sum(1 if word.isascii() else 1 + len(word) // 6 for word in named) >= fewest


def _is_answer(task: str) -> bool:
    """It replies to the agent, and so means little without the question."""
    is_from_a_menu = task[1:3] in (" -", ") ", ": ")
    return is_from_a_menu or not _ANSWERING.isdisjoint(sentences.words(task[:20])[:1])


def is_substantial(task: str) -> bool:
    is_long = len(_subject(task)) >= _FEWEST or (not task.isascii() and len(task) > 12)
    return is_long and not _is_answer(task)


def is_order(task: str) -> bool:
    """Whether it opens by asking for a change."""
    told = (word for word in sentences.words(task[:400]) if word in _ORDERS or word not in _SLIGHT)
    return next(told, "") in _ORDERS


def is_shipping(task: str) -> bool:
    """Whether it opens by asking to commit or send on what has been done."""
    told = [word for word in sentences.words(task[:80]) if word not in _SLIGHT or word == "not"]
    if told[:1] in (["create"], ["open"], ["raise"], ["make"]):
        return told[1:2] in (["pr"], ["pull"], ["commit"])
    return told[:1] in (["commit"], ["push"], ["merged"]) and "dont" not in sentences.words(
        task[:20]
    )


def is_task(task: str) -> bool:
    """Whether it asks for work, and not just for an answer or for work to be sent on."""
    is_question = task.rstrip().endswith(("?", "\uff1f", "\u061f")) or not _ASKING.isdisjoint(
        sentences.words(task[:20])[:1]
    )
    return is_substantial(task) and not is_shipping(task) and (is_order(task) or not is_question)


def is_new(task: str, goal: str) -> bool:
    if not is_substantial(task) or is_shipping(task):
        return False
    if not (is_substantial(goal) or is_order(goal)):
        return True
    if not is_order(task) or not _POINTING.isdisjoint(sentences.words(task[:400])[:8]):
        return False
    # An order begins with its verb, which any two tasks may share.
    is_apart = set(_subject(task)[1:]).isdisjoint(_subject(goal))
    return is_apart or (goal.rstrip().endswith("?") and not is_order(goal))


def _subject(task: str) -> list[str]:
    return [word[:5] for word in sentences.words(task[:400]) if word not in _SLIGHT]
