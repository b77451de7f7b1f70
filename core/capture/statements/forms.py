"""Sentences that say in so many words that they last: decisions, preferences and rules."""

from __future__ import annotations

from core.capture.grammar import ADVERBS, DEFINITE, is_plain_verb
from core.capture.statements import generics
from core.records import Kind
from core.text.sentences import vocabulary

TYPE_CHECKING = False
if TYPE_CHECKING:
    from core.capture.statements.sentence import Sentence

_DECISIONS = (
    "we decided|weve decided|we have decided|i decided|ive decided|i have decided|team decided"
    "|team has decided|we agreed|weve agreed|we have agreed|we all agreed|team agreed|settled on"
    "|we chose|weve chosen|we picked|we opted|we went with|were going with|we are going with"
    "|were sticking with|were staying on|were staying with|decision is|decision was|its decided"
    "|was decided|been decided|standardized on|standardised on|standardize on|standardise on"
    "|standardizing on|standardising on|we switched|weve switched|we migrated|weve migrated"
    "|weve moved|we moved from|we moved off|we moved away|we dropped|weve dropped|were dropping"
    "|were switching|were moving to|we adopted|weve adopted|well use|we will use|well be using"
    "|well go with|lets go with|lets stick with|lets stick to|were using|we are using|we ruled out"
    "|were not using|were not going to|final decision|final call|we stopped|we deprecated"
    "|its settled|thats settled|we landed on|we committed to|were keeping|we wont be"
    "|we wont use|well stick|well stay|were standardising|were standardizing|team voted"
    "|we wont support"
)
_CHOICES = "we|well|use|drop|keep|go with|switch|move|stick|against|decided on|decided that|not to"
_OPTIONS = "option|first|second|third|that|this one|it|your|plan|approach|suggestion|latter|former"
_PREFERENCES = (
    "i prefer|i always|i never want|i hate|i dislike|i cant stand|my preference|i generally"
    "|i usually|i dont ever want|i strongly prefer|i much prefer|i really prefer|not a fan of"
    "|id rather you|i would rather you|id prefer you|i expect you to|i want all|i want every"
    "|i dont want any|i dont want to see|i dont want you"
)
_PASSING_TASTES = (
    "prefer the|prefer this|prefer that|prefer option|prefer your|hate this|hate that|hate to"
    "|always get|always forget|always thought|always see|usually get|fan of this|fan of that|these"
    "|see that|see this|always have to|always mix|always end up"
)
_MEMOS = (
    "remember that|remember this|remember we|remember i|remember our|keep in mind|bear in mind"
    "|for the record|dont forget that|dont forget we|make a note|note to self|how many times"
    "|i told you|ive told you|i keep telling|i already told|make it a habit|make it a rule"
    "|keep it that way|for your information|just so you know|stick to that|you should know"
)
_CONVENTIONS = (
    "convention is|policy is|rule is|rule here|convention here|standard is|our convention"
    "|our policy|by convention|house style|house rule|hard rule|ground rule|team rule|style is"
    "|source of truth|off limits|off-limits|is banned|are banned|is forbidden|are forbidden"
    "|not allowed in|not allowed to|are not allowed|is allowed to|is mandatory|are mandatory"
    "|is our|company policy|hard requirement|you must|you may not|you are never|youre never"
)
_CONDUCT = (
    "ask before|ask me before|check with me before|confirm with me before|without asking"
    "|unless i ask|unless i say|unless i tell|unless asked|unless i explicitly|without my"
    "|in your answers|in your replies|in your responses|your answers short|when in doubt"
)
_PROSPECTS = "will need|well need|so that|in case|well add|next time it|next time i|ill|well want"
_LABELS = vocabulary(
    "rule convention policy preference constraint requirement guideline reminder remember"
    " correction gotcha standard"
)
_BRIEFINGS = ("fyi ", "note that ", "heads up ", "nb ", "important ", "please note ")


def kind_of(sentence: Sentence) -> Kind | None:
    """The kind of record that a lasting sentence would make, or None for any other."""
    if not sentence.clauses or sentence.is_doubtful:
        return None
    if sentence.is_question:
        standing = sentence.is_scoped or sentence.has("always|never|stop|whenever")
        return Kind.CONSTRAINT if standing and sentence.is_request else None
    if sentence.is_scoped and not sentence.has(_PROSPECTS):
        return Kind.DECISION if _is_decision(sentence) else Kind.CONSTRAINT
    if sentence.is_temporary:
        return None
    if _is_decision(sentence):
        return Kind.DECISION
    if _is_preference(sentence):
        return Kind.PREFERENCE
    return Kind.CONSTRAINT if _is_rule(sentence) else None


def is_general(sentence: Sentence) -> bool:
    """It does not say that it lasts, but it is about a class of things."""
    passing = sentence.is_doubtful or sentence.is_question or sentence.is_temporary
    return bool(sentence.clauses) and not passing and generics.is_general(sentence)


def _is_decision(sentence: Sentence) -> bool:
    opening = sentence.clauses[0]
    if opening == ["decision"] or opening[0] == "decided":
        return len(sentence.words) > 2
    if sentence.has("i decided|ive decided|i have decided") and not sentence.has(_CHOICES):
        return False
    if sentence.has("go with|going with|went with|stick with") and sentence.has(_OPTIONS):
        return False
    aside = sentence.is_complaint or sentence.has("after we|since we|when we|we were|before we")
    return (sentence.has(_DECISIONS) or opening[:2] == ["going", "with"]) and not aside


def _is_preference(sentence: Sentence) -> bool:
    for clause in sentence.clauses:
        liked = [word for word in clause[1:] if word not in ADVERBS]
        if clause[0] == "i" and liked[:1] == ["like"] and liked[1:]:
            general = liked[1] not in DEFINITE and liked[1] not in ("how", "what", "where")
            return general or sentence.has("like my|it when")
    return sentence.has(_PREFERENCES) and not sentence.has(_PASSING_TASTES)


def _is_rule(sentence: Sentence) -> bool:
    label = sentence.clauses[0]
    labelled = len(label) <= 3 and label[-1] in _LABELS and len(sentence.clauses) > 1
    return (
        (labelled and (":" in sentence.text or label == ["remember"]))
        or sentence.has(_MEMOS)
        or (sentence.has(_CONVENTIONS) and not sentence.has("must have|must be|error|why"))
        or (sentence.has(_CONDUCT) and not sentence.has("why|you just|did"))
        or _is_briefing(sentence)
        or any(map(_is_absolute, sentence.clauses))
        or (sentence.clauses[-1] in (["always"], ["ever"]) and len(sentence.clauses) > 1)
    )


def _is_briefing(sentence: Sentence) -> bool:
    """Background offered for later, as in "FYI the e2e suite needs Docker"."""
    opening = " ".join(sentence.words[:3]) + " "
    return (
        (opening.startswith(_BRIEFINGS) or sentence.text.lower().startswith("note:"))
        and len(sentence.words) > 4
        and not sentence.has("i|im|ive|ill|just|this|currently|down|still|already")
    )


def _is_absolute(clause: list[str]) -> bool:
    """As in "never push to main", but not "it never returns" or "never seen that"."""
    if clause[0] == "ever" or clause[:2] == ["dont", "ever"] or clause[:3] == ["do", "not", "ever"]:
        return True
    for index, word in enumerate(clause[:-1]):
        if word not in ("always", "never") or not is_plain_verb(clause[index + 1]):
            continue
        before = clause[index - 1] if index else ""
        if before in ("", "please", "must", "lets") or clause[0] in ("when", "if", "for", "in"):
            return before not in ("i", "they", "we", "is", "are")
        if before == "should":
            return clause[0] not in DEFINITE
        if before in ("to", "you"):
            urged = clause[:2] in (["make", "sure"], ["be", "sure"]) or clause[0] == "ensure"
            addressed = "you" in clause[: index - 1] or clause[0] in ("we", "remember", "try")
            return urged or addressed
    return False
