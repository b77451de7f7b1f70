"""A sentence cut into clauses, with what its wording says about how long it is meant to hold."""

from __future__ import annotations

from functools import cache

from core.text import sentences

_OPENERS = sentences.vocabulary(
    "also and but so oh ok okay please pls plz just btw hey well yeah yes yep right then now plus"
    " actually no nope again anyway alright great good thanks cool ugh seriously wait sorry lol"
)
_ASKING = sentences.vocabulary("why what whats how hows which who where wheres should shall")
_AUXILIARIES = sentences.vocabulary(
    "do does did is are was were can could would will have has isnt"
)
_SUBJECTS = sentences.vocabulary("we i you they there")

_SCOPES = (
    "from now on|from now onwards|going forward|going forwards|moving forward|from here on"
    "|from here out|from this point|from today on|henceforth|hereafter|in future|in the future"
    "|for the future|for future|all future|any future|future sessions|every session|as a rule"
    "|as a general rule|at all times|under no circumstances|under any circumstances|no exceptions"
    "|without exception|ever again|next time|rule of thumb|non-negotiable|no matter what"
    "|for the rest of the project|for the rest of this project|starting today|starting now"
    "|ab jetzt|ab sofort|von nun an|a partir de ahora|de ahora en adelante|a partir de agora"
    "|désormais|dorénavant|à partir de maintenant|dora in poi|отныне|впредь"
)
_UNSPACED_SCOPES = ("从现在开始", "从现在起", "以后都", "今后", "今後は", "これからは", "앞으로는")
_TEMPORARY = (
    "for now|for the moment|this time|this once|for once|today|tonight|right now|temporarily|yet"
    "|for this one|on this one|just here|in this case|this morning|this afternoon|for a sec"
    "|for a second|for a minute|at the moment|until i|while i|while youre at it|real quick"
)
_PASSING = sentences.vocabulary(
    "task pr change fix commit test run ticket step demo script function file bug experiment"
    " refactor migration spike prototype answer reply example session branch method release"
)
_HEDGES = (
    "maybe|perhaps|might|not sure|wondering|wonder|what if|thinking about|thinking of|considering"
    "|probably|i guess|havent decided|not decided|undecided|someday|some day|eventually|we could"
    "|we may|used to|suppose|imagine|hypothetically|pretend|would be nice|never mind|whether"
)
_REPORTS = (
    "says|docs say|they say|people say|claims|claimed|according to|suggests|suggested|recommends"
    "|they said|he said|she said|told me|saying|i read|i heard|about why|about how|explaining"
    "|stating|complains|warns|explain why|explain how|remind me|tell me why|tell me if"
)
_SYMPTOMS = (
    "fails|failing|failed|crashes|crashing|breaks|broken|throws|hangs|error|errors out|bug|wrong"
    "|i get|we get|im getting|were getting|flaky|times out|freezes|isnt working|doesnt work|slow"
    "|empty|missing|blank"
)
_ABOUT_ERRORS = "error codes|error messages|error handling"
#: In words.
_LONGEST_PHRASE = 6


class Sentence:
    def __init__(self, text: str) -> None:
        self.text = text
        meant = _without_quotations(text)
        self.words = sentences.words(meant)
        self._stretches = stretches(self.words)
        self.clauses = _clauses(meant)
        #: It says outright that it holds from now on.
        self.is_scoped = self.has(_SCOPES) or any(map(text.__contains__, _UNSPACED_SCOPES))
        #: It wonders, or passes on what someone else thinks.
        self.is_doubtful = self.has(_HEDGES) or self.has(_REPORTS)
        #: It reports a fault.
        self.is_complaint = self.has(_SYMPTOMS) and not self.has(_ABOUT_ERRORS)
        self.is_temporary, self.is_question = self._is_temporary(), self._is_question()

    def has(self, phrases: str) -> bool:
        """Whether it holds one of the phrases, parted by "|"."""
        return not self._stretches.isdisjoint(parted(phrases))

    def _is_temporary(self) -> bool:
        triples = zip(self.words, self.words[1:], self.words[2:], strict=False)
        if self.has(_TEMPORARY) and not self.has("starting today|from today|of today"):
            return True
        return "this" in self.words and any(
            first in ("for", "in", "during") and second == "this" and third in _PASSING
            for first, second, third in triples
        )

    def _is_question(self) -> bool:
        first, second, *_ = [*self.clauses[0], "", ""] if self.clauses else ["", ""]
        return (
            self.text.rstrip("!) ").endswith(("?", "？", "؟"))
            or first in _ASKING
            or (first in _AUXILIARIES and second in _SUBJECTS)
        )

    @property
    def is_request(self) -> bool:
        """It is an order in the form of a question."""
        return self.has("can you|could you|would you|will you|can we please") and not self.has(
            "tell|explain|check|confirm|why|how|what|remind|recommend|think"
        )


def stretches(words: list[str]) -> set[str]:
    """Every run of the words that is short enough to be a phrase."""
    found, runs = set(words), words
    for length in range(1, _LONGEST_PHRASE):
        runs = list(map(" ".join, zip(runs, words[length:], strict=False)))
        found.update(runs)
    return found


@cache
def parted(phrases: str) -> frozenset[str]:
    return frozenset(phrases.split("|"))


def _without_quotations(text: str) -> str:
    """Quoted words are mentioned and not meant, so one neutral word stands for them."""
    text = f" {text} ".replace("“", '"').replace("”", '"')
    if " '" in text:
        text = text.replace(" '", ' "')
        for after in " .,?!":
            text = text.replace("'" + after, '"' + after)
    for mark in '`"':
        parts = text.split(mark)
        parts[1::2] = ["quoted" if " " in part or mark == '"' else part for part in parts[1::2]]
        text = "".join(parts)
    return text


def _clauses(text: str) -> list[list[str]]:
    """The words of each clause, from the first that is more than a greeting or a link."""
    for mark in (", ", "; ", ": ", " - ", " -- ", "—", " – ", " (", " and ", " but ", " so "):
        text = text.replace(mark, "\n")
    clauses = []
    for part in text.split("\n"):
        said = sentences.words(part)
        start = 0
        # "No" opens a rule of its own in "no default exports".
        while start < len(said) and said[start] in _OPENERS and not _forbids(said[start:]):
            start += 1
        if said[start:]:
            clauses.append(said[start:])
    return clauses


def _forbids(said: list[str]) -> bool:
    return said[0] == "no" and len(said) > 1 and said[1] not in ("we", "i", "use", "dont", "its")
