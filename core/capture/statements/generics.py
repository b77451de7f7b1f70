"""Sentences that last because they are about a class of things.

"Use tabs" and "migrations go in db/" are; "use the other file" is about one thing at hand.
That is weaker evidence than "from now on", so any sign of the task at hand outweighs it.
"""

from __future__ import annotations

from core.capture.grammar import (
    ADVERBS,
    AT_HAND,
    DEFINITE,
    TASKS,
    UNIVERSAL,
    is_ongoing,
    is_past,
    is_plain_verb,
    is_plural,
)
from core.text.sentences import vocabulary

TYPE_CHECKING = False
if TYPE_CHECKING:
    from core.capture.statements.sentence import Sentence

_PROJECT = vocabulary("repo repository project codebase team monorepo company org")
_NOT_HABITS = vocabulary(
    "need want have has are am is can could couldnt should shouldnt would will wont may get see"
    " seem know think hope wish expect lack care understand end to still didnt havent arent"
    " werent both already currently actually remember mean agree go look start finish miss notice"
    " receive fail lose suspect believe good crash hang leak break time freeze panic"
)
_CHOOSING = vocabulary("use prefer avoid stick favor favour default")
_SHAPING = vocabulary(
    "keep write put name store prefix treat indent pin squash sign reply respond answer place"
    " express represent follow"
)
_NOT_FORBIDDEN = vocabulary("worry bother forget know think care need see understand like get")
_OBLIGING = vocabulary("must mustnt should shouldnt need needs require requires")
_PLACING = vocabulary("go goes live lives belong belongs use uses follow follows stay stays come")
_STATES = vocabulary("always never stored kept managed named prefixed written cut handled defined")
_NOT_CLASSES = vocabulary("i we you lets this that these those it its thats nothing something")
_EVERYWHERE = (
    "for all|everywhere|for every|for any|throughout|by hand|manually|anywhere|in all|in any"
    "|anything under|anything in|across the|by default|in general"
)
_OCCASIONS = (
    "whenever you|whenever we|every time you|each time you|any time you|anytime you|before every"
    "|after every|before each|after each|before any|after any|on every commit|with every|for every"
    "|before committing|before pushing|before you commit|before you push|before merging"
    "|before opening|after editing|after changing"
)
_SCREEN = (
    "page|button|row|modal|screen|form|dialog|dropdown|tab|sidebar|menu|card|icon|header|footer"
    "|chart|click|clicks|user|users|column"
)


def is_general(sentence: Sentence) -> bool:
    if sentence.is_complaint and not sentence.has("must|never|dont|thats wrong"):
        return False
    if _is_recurring(sentence) or _is_about_the_project(sentence) or _is_nagging(sentence):
        return True
    if _is_errand(sentence):
        return False
    first, *later = sentence.clauses
    # An order that follows a task's own is a detail of that task.
    orders = [first] if len(first) > 2 and first[0] in TASKS else [first, *later]
    return (
        _is_correction(sentence)
        or any(map(_is_habit, sentence.clauses))
        or (any(map(_is_norm, sentence.clauses)) and not sentence.has(_SCREEN))
        or any(_is_generic_order(sentence, clause) for clause in orders)
    )


def _is_errand(sentence: Sentence) -> bool:
    """It points at something in view, or goes on to ask for a piece of work on it."""
    return sentence.has(
        "these|those|again|twice|both|that line|the line|on line|but the|this one"
    ) or any(clause[0] in TASKS and clause[-1] in AT_HAND for clause in sentence.clauses)


def _is_habit(clause: list[str]) -> bool:
    """As in "we deploy from main" and "we don't mock the database"."""
    if clause[:2] in (["were", "a"], ["were", "an"]):
        return clause[-1] in ("shop", "team", "house")
    if clause[0] not in ("we", "here") or "we" not in clause[:2]:
        return False
    rest = clause[clause.index("we") + 1 :]
    verb, *objects = [word for word in rest if word not in ADVERBS] or [""]
    if not objects or is_past(verb) or objects[0] in AT_HAND:
        return False
    if verb in ("keep", "must", "cant", "cannot"):
        return not is_ongoing(objects[0]) and (verb in ("keep", "must") or objects[0] == "use")
    return verb not in _NOT_HABITS and not is_ongoing(verb)


def _is_norm(clause: list[str]) -> bool:
    """As in "every endpoint needs a test" and "migrations go in db/"."""
    if clause[0] == "no":
        placed = not {"in", "anywhere", "ever", "allowed"}.isdisjoint(clause[2:])
        observed = clause[1] in ("change", "changes", "luck", "difference", "errors", "results")
        return len(clause) > 2 and (clause[1] == "more" or placed) and not observed
    if clause[0] == "nobody":
        return len(clause) > 3 and (is_plural(clause[1]) or clause[1] in ("should", "may"))
    for index, word in enumerate(clause[1:8], 1):
        subject, rest = clause[:index], clause[index + 1 :]
        if rest and _prescribes(word, rest):
            return _NOT_CLASSES.isdisjoint(subject) and _is_class(subject, word, rest)
    return False


def _prescribes(verb: str, rest: list[str]) -> bool:
    if verb in ("are", "is"):
        return not _STATES.isdisjoint(rest[:2]) and not is_ongoing("".join(rest[1:2]))
    if verb in ("have", "has"):
        return rest[0] == "to"
    done = not {"now", "pass", "still", "able", "been"}.isdisjoint(rest) or is_ongoing(rest[0])
    return (verb in _OBLIGING or verb in _PLACING) and not done


def _is_class(subject: list[str], verb: str, rest: list[str]) -> bool:
    binding = verb in ("must", "has", "have")
    if subject[0] in DEFINITE - UNIVERSAL:
        return binding and not {"stay", "remain", "not", "never", "only"}.isdisjoint(rest[:2])
    if subject[0] in UNIVERSAL or subject[0] == "our":
        return True
    return verb not in ("need", "needs") and (binding or any(map(is_plural, subject)))


def _is_recurring(sentence: Sentence) -> bool:
    """An order for each time that something happens."""
    if sentence.has("this|that|these|ready|you can|chance|done|finish|finished|get to|get there"):
        return False
    if sentence.has(_OCCASIONS):
        return not sentence.has("for every") or sentence.has("change|pr|commit|new|release")
    opening, *rest = sentence.clauses
    if opening == ["by", "default"]:
        return bool(rest) and is_plain_verb(rest[0][0])
    if opening[0] not in ("when", "if") or len(opening) < 3 or not rest or "the" in opening:
        return False
    if rest[0][0] in ("i", "im", "it", "its", "there"):
        return False
    doing = opening[1] == "you" and opening[2] in ("add", "change", "touch", "create", "write")
    return doing or (opening[0] == "when" and (opening[1] == "you" or is_ongoing(opening[1])))


def _is_about_the_project(sentence: Sentence) -> bool:
    """As in "this repo uses Poetry" and "in this codebase, errors are values"."""
    said = sentence.words
    for index in range(1, len(said)):
        if said[index] not in _PROJECT or said[index - 1] not in ("this", "our", "the"):
            continue
        verb = "".join(said[index + 1 : index + 2])
        if verb in ("uses", "requires", "targets", "follows", "prefers", "runs", "supports"):
            return said[0] not in TASKS
        if verb in ("is", "doesnt", "only") and sentence.has("not|only|never|doesnt use"):
            return True
        if index == 2 and said[0] in ("in", "on", "for", "across"):
            return verb not in TASKS and not sentence.has("search|where|theres|there|i need|i want")
    return False


def _is_nagging(sentence: Sentence) -> bool:
    """As in "stop adding comments"."""
    for clause in sentence.clauses:
        nagging = clause[0] in ("stop", "quit") or clause[:2] == ["you", "keep"]
        doing = clause[2 if clause[0] == "you" else 1 :]
        if nagging and len(doing) > 1 and is_ongoing(doing[0]):
            return doing[1] not in AT_HAND and doing[1] not in ("on", "the", "at")
    return False


def _is_correction(sentence: Sentence) -> bool:
    """As in "no, the port is 8443, not 8080"."""
    *stated, last = sentence.clauses
    if last[0] != "not" or not stated or stated[-1][0] in TASKS:
        return False
    contradicts = sentence.words[0] in ("no", "nope", "actually", "wrong", "correction")
    defines = not {"is", "are"}.isdisjoint(stated[-1]) and stated[-1][0] not in AT_HAND
    return (contradicts or defines) and not sentence.has("i meant|i said|other|file|" + _SCREEN)


def _is_generic_order(sentence: Sentence, clause: list[str]) -> bool:
    """As in "use tabs" and "don't add comments"."""
    verb, *rest = clause[clause[0] == "only" and len(clause) > 1 :]
    if verb == "do" and rest[:1] == ["not"]:
        verb, rest = "dont", rest[1:]
    if not rest or not {"this", "here", "there", "it"}.isdisjoint(rest):
        return False
    everywhere = sentence.has(_EVERYWHERE)
    if verb == "dont":
        return _forbids_a_class(rest, everywhere)
    if everywhere or rest[0] in DEFINITE or rest[0].isdigit():
        return everywhere and (verb in _CHOOSING or verb in _SHAPING)
    if verb == "use":
        purpose = "to" in rest[1:4] or rest[-1] == "instead"
        return not purpose and "the" not in rest[: rest.index("not") if "not" in rest else None]
    general = any(map(is_plural, rest[:3])) or rest[0] in ("all", "in", "every")
    named = "." in rest[-1] or "for" in rest or (verb != "write" and "the" in rest)
    tests = verb == "write" and not {"in", "as", "first", "before", "using"} & set(rest)
    return verb in _CHOOSING or (verb in _SHAPING and general and not named and not tests)


def _forbids_a_class(rest: list[str], everywhere: bool) -> bool:
    verb, *objects = rest
    if verb in _NOT_FORBIDDEN or not objects:
        return False
    vague = objects[0] in ("anything", "more", "too") or (objects[0] == "any" and verb != "use")
    return everywhere or not (vague or objects[0] in DEFINITE)
