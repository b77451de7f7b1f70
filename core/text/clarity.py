"""Whether a sentence is clear by itself, away from the conversation that it was said in."""

from __future__ import annotations

from functools import cached_property

from . import sentences
from .english import OPENERS
from .redaction import MARK
from .sentences import vocabulary

_JOINTS = (", ", "; ", ": ", " - ", " -- ", "—", " – ", " and ", " but ", "，", "、")
_LEADING_IN = OPENERS | sentences.vocabulary(
    "also but please pls just yeah yes right actually again ugh seriously note important bitte"
    " nein non não нет"
)

_MOST_WORDS = 40
_ASKING = vocabulary("why what whats how which who where should shall is are does did do can could")
#: These stand for something that was said before, wherever they are in a sentence.
_POINTERS = vocabulary("this these those das dies eso esto isso isto ça cela questo это так")
#: Late in a sentence, these mostly stand for something that the sentence has named.
_EARLY_POINTERS = vocabulary("it them they above below former latter option such ones")
_HERE = ("repo", "repository", "project", "codebase", "team", "machine", "company", "package")


class Phrases:
    """Whole words and runs of them, parted by "|". Scripts without spaces need no word's edge."""

    def __init__(self, listed: str) -> None:
        self._listed = listed

    def within(self, words: list[str]) -> bool:
        text = f" {' '.join(words)} "
        if not text.isascii():
            return any(map(text.__contains__, self._all))
        opened = self._by_first_word.keys() & words
        return any(each in text for word in opened for each in self._by_first_word[word])

    def open(self, words: list[str]) -> bool:
        return f"{' '.join(words)} ".startswith(self._openings)

    def close(self, words: list[str]) -> bool:
        return f" {' '.join(words)}".endswith(self._endings)

    @cached_property
    def _all(self) -> list[str]:
        return [each if each[0] > "\u2e80" else f" {each} " for each in self._listed.split("|")]

    @cached_property
    def _by_first_word(self) -> dict[str, list[str]]:
        found: dict[str, list[str]] = {}
        for each in self._all:
            found.setdefault(each.split()[0], []).append(each)
        return found

    @cached_property
    def _openings(self) -> tuple[str, ...]:
        return tuple(map(str.lstrip, self._all))

    @cached_property
    def _endings(self) -> tuple[str, ...]:
        return tuple(map(str.rstrip, self._all))


def clauses(text: str) -> list[list[str]]:
    """The words of each clause, from the first that is more than a greeting or a link."""
    for joint in _JOINTS:
        text = text.replace(joint, "\n")
    found = []
    for words in map(sentences.words, text.split("\n")):
        while words and words[0] in _LEADING_IN:
            words = words[1:]
        found += [words] if words else []
    return found


def without_quotations(text: str) -> str:
    """Quoted words are mentioned and not meant, so one neutral word stands for them."""
    text = text.replace("“", '"').replace("”", '"')
    for mark in '`"':
        parts = text.split(mark)
        parts[1::2] = ["quoted"] * (len(parts) // 2)
        text = "".join(parts)
    return text


_PASSING = Phrases(
    "for now|for the moment|this time|this once|today|tonight|right now|temporarily|yet|until"
    "|for this one|just here|in this case|at the moment|this task|this pr|this session|this branch"
    "|vorerst|erstmal|diesmal|heute|por ahora|esta vez|hoy|por enquanto|desta vez|hoje"
    "|pour linstant|cette fois|aujourdhui|per ora|пока|сегодня|فعلا|暂时|这次|今回|이번"
)
_UNSURE = Phrases(
    "maybe|perhaps|might|not sure|wondering|wonder|what if|probably|i guess|i think|i believe"
    "|i assume|we could|we may|we can|whether|says|said|according to|eventually|if we|for instance"
    "|vielleicht|quizás|tal vez|talvez|peut-être|forse|может быть|شاید|可能|也许|かも"
)
_FAULT = Phrases(
    "fails|failing|failed|crashes|throws|hangs|doesnt work|not working|i get|im getting|we get"
    "|but it|still|noch|fehler|falla|funciona|falha|erro|erreur|marche|fonctionne|funziona|errore"
    "|ошибка|ошибку|падает|работает|خطا|ارور|报错|失败|エラー|失敗|에러|오류|실패"
)
_UNSPACED_POINTERS = Phrases("这样|那样|这么|那个|それ|こう|そう|이렇게|그렇게")


def is_clear(sentence: str, fewest: int = 3) -> bool:
    """It is meant, is whole, and leans on nothing that was said before."""
    words = sentences.words(without_quotations(sentence))
    size = len(words) if sentence.isascii() else max(len(words), len(sentence) // 3)
    is_whole = fewest <= size <= _MOST_WORDS and not is_cut(sentence)
    return is_whole and is_meant(sentence) and not (_FAULT.within(words) or _points_back(words))


def is_cut(sentence: str) -> bool:
    return sentence.endswith((":", "...")) or MARK in sentence or "[purged]" in sentence


def is_meant(sentence: str) -> bool:
    """It is no question, no doubt, and not for the moment only."""
    plain = without_quotations(sentence).lower()
    words = sentences.words(plain.replace("from today on", "").replace("i said", ""))
    return not (is_question(sentence) or _PASSING.within(words) or _UNSURE.within(words))


def is_question(sentence: str) -> bool:
    first = next(iter(clauses(sentence)), [""])
    asks = first[0] in _ASKING and first[1:2] != ["not"]
    return asks or sentence.rstrip("!.) ").endswith(("?", "？", "؟", "吗", "嗎"))


def _points_back(words: list[str]) -> bool:
    return _UNSPACED_POINTERS.within(words) or any(
        (after not in _HERE and (word in _POINTERS or (at < 6 and word in _EARLY_POINTERS)))
        or (word == "that" and (after in ("", "again", "one", "way") or before == "do"))
        for at, (before, word, after) in enumerate(
            zip(["", *words], words, [*words[1:], ""], strict=False)
        )
    )
