"""The sentences that a person says hold in all of their own repositories. Pure.

A wrong "yes" carries one project's words into every other. "Every project" may mean those that a
product lists, or those of a solution, so the person has to call them their own.
"""

from __future__ import annotations

import re

from . import rules, sentences
from .clarity import Phrases, clauses, is_clear
from .sentences import vocabulary

_PLACES = "repos|repo|repositories|repository|codebases|codebase|projects|project"
_PHRASE = (
    r"(?i)\b(?:(?:in|across|for|on|to|throughout) "
    rf"(?:(?:all|any|every one|each|every)(?: of)? my(?: own| other| future| git)? (?:{_PLACES})"
    rf"|(?:all|any|every|each)(?: the)? (?:{_PLACES}) "
    r"(?:of mine|(?:that )?i (?:own|work (?:on|in))))"
    rf"|across my (?:{_PLACES})|everywhere i (?:work|code)"
    rf"|(?:whatever|whichever|no matter (?:which|what)) (?:{_PLACES}) "
    r"i(?:'m| am)? (?:in|work\w* \w+)"
    r"|in all(?:en)? meinen (?:projekten|repos)|en todos mis (?:proyectos|repos)"
    r"|dans tous mes (?:projets|dépôts)|em todos os meus (?:projetos|repos))\b"
    # As in "my projects page", or "all my projects in this solution".
    r"(?! (?:in|of|under|inside|within|here|that|which|with|where|from|page|view|list|tab|card"
    r"|folder|screen|dashboard|file|setting)s?\b)"
)
_SIGNS = (" my ", " mine", " i ", " i'", " meinen ", " mis ", " mes ", " meus ")
_HERE = Phrases("here|this repo|this repository|this project|this codebase|this app|this solution")
_NOT = Phrases("not in|not for|except|not across")
#: What a program does for its users, whose projects these then are.
_OF_A_PRODUCT = vocabulary(
    "show shows shown display displays see page tab button screen sidebar dashboard user users"
    " customer customers visible listed app should hide icon badge banner menu modal thumbnail"
    " color colour theme sort archive notify notifications members owner status deadline board"
)
#: These hold several projects in one repository, so that "my projects" may be those.
_HOLDERS = ("solution", "csproj", ".sln", "monorepo", "workspace", "nullable", "nuget")
#: What may stand beside the phrase in a sentence that only widens the one before it.
_WIDENING = vocabulary(
    "that this it thats same the goes applies holds is true rule and too also do"
)
_ORDERING = Phrases(
    "use|write|keep|sign|prefer|avoid|dont|do not|answer|reply|respond|ask|no|i want|i like|i use"
    "|verwende|benutze|usa|utilise"
)


def found_in(typed: str) -> list[str]:
    """Word for word, each as it stands in `typed`."""
    if not any(map(f" {typed.lower()}".__contains__, _SIGNS)):
        return []
    found: list[str] = []
    said = rules.said_in(typed)
    for at, sentence in enumerate(said):
        for clause in sentence.split("; "):
            rest, count = re.subn(_PHRASE, "", clause.replace("’", "'"))
            words = sentences.words(rest)
            if not count or _HERE.within(words) or _NOT.within(sentences.words(clause)):
                continue
            in_doubt = not any(map(clause.lower().__contains__, ("repo", "codebase", "dépôt")))
            if in_doubt and any(map(typed.lower().__contains__, _HOLDERS)):
                continue
            if sentence.endswith(":") and len(words) <= 5:
                found += (i for i in _listed_after(typed, sentence) if _is_a_rule(i, in_doubt))
            elif at and _WIDENING.issuperset(words):  # "Use tabs. That goes for all my repos."
                found += [f"{said[at - 1]} {clause}"] if _is_a_rule(said[at - 1], in_doubt) else []
            elif _is_a_rule(rest.replace("emember this", "emember").strip(" ,"), in_doubt):
                found.append(clause)
    return [text for text in found if text in typed][: rules.MOST]


def _listed_after(typed: str, lead_in: str) -> list[str]:
    items = []
    for line in typed.partition(lead_in)[2].strip().split("\n"):
        if (item := sentences.list_item(line)) is None:
            break
        items.append(item)
    return items


def _is_a_rule(text: str, in_doubt: bool) -> bool:
    """Not an errand, a report, or a rule that names this project."""
    words, first = sentences.words(text), next(iter(clauses(text)), [])
    if _HERE.within(words) or (in_doubt and not _OF_A_PRODUCT.isdisjoint(words)):
        return False
    return rules.rule_in(text) == text or (_ORDERING.open(first) and is_clear(text, fewest=2))
