"""The signs that a sentence will last, or will not. `weights` says what each is worth."""

from __future__ import annotations

import unicodedata

from core.capture import grammar
from core.capture.statements import forms, languages
from core.capture.statements.sentence import parted, stretches
from core.text.sentences import vocabulary

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from core.capture.statements.sentence import Sentence

_PHRASES = {
    "always": (
        "always|alwasy|alway|allways|never|every time|each time|whenever|by default|as default"
        "|default"
        "|everywhere|consistently|as much as possible|where possible|wherever possible|in general"
        "|automatically|at all costs|for each|after each"
    ),
    "wish": (
        "i prefer|id prefer|we prefer|preferred|prefer|id rather|i would rather"
        "|id like you to|i would like you to|i want you to|i need you to|i value"
        "|i like|i dont like|i hate|we want|i expect"
    ),
    "ban": (
        "do not|dont use|dont add|dont touch|dont run|dont commit|dont push|dont make|dont put"
        "|dont create|dont ever|dont want|dont need|no need|avoid|not planning|we shouldnt"
        "|you shouldnt|get rid of|no more|must not|stop using|without asking"
    ),
    "habit": (
        "we use|we always|we never|we only|we dont use|were using|we are using"
        "|i use|i only use|we keep|we run|we deploy|we follow"
    ),
    "norm": "supposed to|must|should be|should always|should never|has to be|have to be"
    "|needs to be|we should",
    "memo": (
        "remember|keep in mind|reminder|fyi|for the record|important|be careful|be sure"
        "|make sure|ensure"
    ),
    "repeating": (
        "i told you|ive told you|i already told|i already said|as i said|like i said|i said before"
        "|how many times|i keep telling"
        "|you keep forgetting|you keep doing|you keep using|you keep adding|you always|once again"
        "|yet again|second time"
        "|third time|last time|i thought we|we already discussed|we talked about"
    ),
    "convention": (
        "convention|conventions|conventional|pattern|style|standard|standards|best practice"
        "|best practices|policy|guideline|guidelines|rule|rules|principle|principles|idiomatic"
        "|consistent|naming|prefix|suffix"
    ),
    "contrast": "instead of|rather than|instead|and not|but not|as opposed to",
    "environment": (
        "my machine|local machine|dev machine|my laptop|my mac|im on|i am on|were on|runs on"
        "|running on|hosted on|deployed to|deployed on|lives in|live in|is located|is at|are at"
        "|is in the|on port|listens on|windows|linux|macos|ubuntu|wsl|powershell|monorepo"
        "|private repo|i have set up|ive set up|virtualenv|venv|staging is|production is|prod is"
    ),
    "person": "i am a|im a|im not a|i am not a|im the only|ill handle|myself",
    "changed": (
        "moved to|pushed to|pushed back|postponed|rescheduled|is now|are now|now uses|now use"
        "|no longer|anymore|changed to|switched to|renamed to|used to be|changed my mind"
        "|scratch that|on second thought|actually|switch to|switching to"
        "|after all|change of plan|from today|as of|we moved|we migrated|we switched|weve moved"
        "|weve migrated|weve switched|we now"
    ),
    "withdrawal": (
        "what i said|what i told you|no longer applies|forget the|forget about|forget my|scrap the"
        "|drop the rule|ignore the rule|ignore my|disregard|never mind the|nevermind the"
    ),
    "conduct": (
        "before you|before we|before committing|before pushing|before implementing|prior to|ask me"
        "|check with me|wait for my|step by step|incrementally|be concise"
        "|be brief|be thorough|assume|assumptions|keep it|in english|answer in|respond in|reply in"
    ),
    "at hand": (
        "the other|that one|this one|that error|this error|that didnt|didnt work|fix it|fix that"
        "|fix this|keep going|always fails|always get|always crashes|is broken"
    ),
    "reason": "because|since|so that|otherwise|cause",
    "fault": (
        "error|errors|fails|failing|failed|crash|crashes|broken|bug|warning|still|not working"
        "|doesnt work|i get|im getting|im seeing|i see|i got|issue|exception"
    ),
}
_CORRECTING = vocabulary("no nope nah wrong actually umm incorrect")
_AFTER_NO = vocabulary("we i you use dont do its it the thats that our always never just")
_SOFTENERS = vocabulary("please pls plz")
_SHAPING = vocabulary("use keep prefer avoid stick follow prefix treat respond reply answer")
_NAMING = vocabulary(
    "start end begin name names naming prefix suffix call import add include use using"
)
_ERRANDS = grammar.TASKS | vocabulary("stop commit push open read review continue proceed address")
_DATES = vocabulary(
    "monday tuesday wednesday thursday friday saturday sunday january february march april june"
    " july august september october november december jan feb apr aug sep sept oct nov dec q1 q2"
    " q3 q4"
)
_MILESTONES = vocabulary("deadline launch release freeze due demo cutover ships milestone")
_SCREEN = vocabulary(
    "page button buttons row modal screen dialog dropdown tab sidebar menu card icon header footer"
    " chart click column"
)
_SHORT, _LONG = 3, 40


def of(sentence: Sentence) -> set[str]:
    found = {name for name, phrases in _PHRASES.items() if sentence.has(phrases)}
    found.update(_foreign(sentence), _shape(sentence))
    if sentence.is_question and not sentence.is_request:
        found.add("question")
    if forms.kind_of(sentence):
        found.add("stated")
    elif forms.is_general(sentence):
        found.add("general")
    if sentence.is_scoped:
        found.add("scoped")
    elif sentence.is_temporary:
        found.add("temporary")
    if sentence.is_doubtful:
        found.add("doubt")
    return found


def may_correct(sentence: Sentence) -> bool:
    is_foreign = not {"correction", "repeating"}.isdisjoint(_foreign(sentence))
    return is_foreign or _corrects(sentence) or sentence.has(_PHRASES["repeating"])


def opens_with_errand(text: str) -> bool:
    return not _ERRANDS.isdisjoint(text[:40].lower().split()[:2])


def _shape(sentence: Sentence) -> Iterator[str]:
    said, text, verbs = sentence.words, sentence.text, _verbs(sentence)
    size = len(said) if text.isascii() else max(len(said), len(text) // 4 + 2)
    shapes = _asked_of_you(said, verbs) in _SHAPING or not _SHAPING.isdisjoint(verbs)
    is_soft = shapes and (sentence.is_request or not _SOFTENERS.isdisjoint(said))
    holds = {
        "contrast": "not" in verbs[1:],
        "setup": sentence.has(_PHRASES["environment"])
        and not sentence.is_complaint
        and (any(map(str.isdigit, text)) or sentence.has("only|so")),
        "environment": sentence.has("need|needs|require|requires")
        and sentence.has("running|installed"),
        "changed": said[-1:] == ["now"]
        and (sentence.has("you can|fine|ok|okay|allowed|we") or said[-2:][0][0].isdigit()),
        "correction": _corrects(sentence),
        "choose": shapes or sentence.has("lets use|should use|to use"),
        "soft": is_soft,
        "errand": not is_soft and (_asked_of_you(said, verbs) in _ERRANDS or sentence.is_request),
        "pointing": sentence.has("this|these|those|that one|above|below"),
        "universal": sentence.has("all|every|any"),
        "literal": "quoted" in said or "`" in text,
        "dated": not _DATES.isdisjoint(said) and not _MILESTONES.isdisjoint(said),
        "screen": not _SCREEN.isdisjoint(said),
        "short": size <= _SHORT,
        "long": len(said) > _LONG,
    }
    # As in "start method names with 'm_'": a form that every one of a kind must take.
    holds["formula"] = (
        holds["literal"]
        and sentence.has("names|naming|the name|prefix|suffix|always|all|every")
        and not _NAMING.isdisjoint(said)
    )
    return (name for name, is_so in holds.items() if is_so)


def _corrects(sentence: Sentence) -> bool:
    said, opening = sentence.words, sentence.text[:12].lower()
    denies = len(said) > 3 and said[0] in _CORRECTING
    if said[:1] == ["no"] and not opening.startswith(("no,", "no.", "no!", "no -", "no no")):
        denies = denies and said[1] in _AFTER_NO  # "No tests ran" corrects nobody
    contrasts = "not" in said and "not" in _verbs(sentence)[1:]
    return denies or contrasts or sentence.has("thats wrong|not correct")


def _verbs(sentence: Sentence) -> list[str]:
    return [clause[0] for clause in sentence.clauses if clause[1:2] != ["going"]]


def _asked_of_you(said: list[str], verbs: list[str]) -> str:
    """The verb of an order, which may follow "could you" or "I want you to"."""
    if "you" in said[1:4]:
        after = [word for word in said[said.index("you") + 1 :] if word not in ("to", "please")]
        return "".join(after[:1])
    return "".join(verbs[:1])


def _foreign(sentence: Sentence) -> Iterator[str]:
    joined = f" {' '.join(sentence.words)} "
    if joined.isascii():
        yield from (cue for cue, phrases in languages.WORDS.items() if sentence.has(phrases))
        return
    yield from (cue for cue, all in languages.PIECES.items() if any(map(joined.count, all)))
    apart = unicodedata.normalize("NFD", joined.replace("\u200c", ""))
    plain = "".join(char for char in apart if not "\u0300" <= char <= "\u036f")
    said = stretches(unicodedata.normalize("NFC", plain).split())
    yield from (cue for cue, phrases in languages.WORDS.items() if said & parted(phrases))
