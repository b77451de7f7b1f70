"""Which lessons a moment calls up: a session's start, a prompt, a file, a command or an error."""

from __future__ import annotations

from ..model.records import Reach
from ..store import lessons, sayings

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Sequence

    from ..store.lessons import Live
    from ..store.workspace import Workspace

#: How the reason opens with which a reader retires a lesson that no longer holds.
OVERTURNED = "overturned"
#: Sessions that must have needed a topic lesson before it is in the digest, and how many can be.
_EARNED, _MOST_EARNED = 2, 10
_DIGITS = str.maketrans("123456789", "0" * 9)
_READ = 2_000


class Lessons:
    """Each method gives those that were needed most often first, and then the latest."""

    def __init__(self, ws: Workspace) -> None:
        self._ws = ws
        self.live = sorted(lessons.live(ws.db, ws.view), key=lambda one: -one.needed)

    def standing(self) -> list[Live]:
        """Those that hold always. An accepted one is a memory like any other."""
        return [
            one for one in self.live if one.lesson.reach is Reach.ALWAYS and not one.is_accepted
        ]

    def earned(self) -> list[Live]:
        """The topic lessons that were needed often enough to be in the digest.

        One with no known cure must be a trap in some command, and be needed once more.
        """

        def has_earned(one: Live) -> bool:
            if one.is_read or one.lesson.cure:
                return one.needed >= _EARNED
            return one.needed > _EARNED and bool(one.lesson.commands)

        topical = (one for one in self._on_a_topic() if not (one.is_accepted or one.lesson.chosen))
        return list(filter(has_earned, topical))[:_MOST_EARNED]

    def held_back(self) -> set[str]:
        """The ids of the saved memories that a person wants given only on their topic."""
        return {one.id for one in self._on_a_topic() if one.is_accepted and one.lesson.chosen}

    def on_prompt(self, typed: str) -> list[Live]:
        """By a lesson's words, or by its error, which people paste."""
        pasted = _folded(typed)
        return [one for one in self.live if _quotes_error(pasted, one)] + self._by_words(typed)

    def on_files(self, paths: Iterable[str]) -> list[Live]:
        """By a lesson's paths, or by its words in a file's name."""
        from_root = [path.removeprefix(self._ws.project.root).replace("\\", "/") for path in paths]
        named = [
            one
            for one in self._on_a_topic()
            if any(_is_named(path, cue) for cue in one.lesson.paths for path in from_root)
        ]
        names = " ".join(path.rpartition("/")[2].partition(".")[0] for path in from_root)
        return named + [one for one in self._by_words(names) if not one.lesson.paths]

    def on_command(self, line: str, *, failed: bool) -> list[Live]:
        """By a lesson's commands. One on an error is given only if the command failed."""
        topical = (one for one in self._on_a_topic() if one.lesson.commands)
        cued = [one for one in topical if not one.lesson.error or (failed and one.is_read)]
        if not cued:
            return []
        from ..text.shell import Command

        command = Command(line)
        return [one for one in cued if any(map(command.runs, one.lesson.commands))]

    def on_error(self, signatures: Sequence[str], output: str) -> list[Live]:
        """A trap may show as several errors, each of which a reader has tied to its lesson."""
        printed = _folded(output)
        tied = {
            id for each in signatures if each for id in sayings.ids_with_gist(self._ws.db, each)
        }
        return [
            one
            for one in self.live
            if one.ref in signatures or one.id in tied or _quotes_error(printed, one)
        ]

    def exist(self) -> bool:
        return lessons.exist(self._ws.db)

    def retired_by_a_reader(self, context: str, cursor: int) -> list[str]:
        """The ids of those that a context holds, and that a model has since found to be wrong."""
        return lessons.held_and_ended(self._ws.db, self._ws.view, context, cursor, OVERTURNED)

    def _by_words(self, text: str) -> list[Live]:
        """Those with the most of their words in the text first."""
        if not (worded := [one for one in self._on_a_topic() if one.lesson.words]):
            return []
        from ..text.terms import terms
        from ..text.topics import terms_of

        said = set(terms(text[:_READ]))

        def hits(one: Live) -> int:
            return sum(bool(cue) and cue <= said for cue in map(terms_of, one.lesson.words))

        return sorted(filter(hits, worded), key=hits, reverse=True)

    def _on_a_topic(self) -> list[Live]:
        return [one for one in self.live if one.lesson.reach is Reach.TOPIC]


def _folded(text: str) -> str:
    """Ports, line numbers and spacing differ from one time to the next."""
    return " ".join(text.lower().translate(_DIGITS).split())


def _quotes_error(folded: str, one: Live) -> bool:
    return bool(one.lesson.error) and _folded(one.lesson.error or "") in folded


def _is_named(path: str, cue: str) -> bool:
    """A cue may be a file's name, a folder or a glob, at any depth."""
    from ..text.globs import names

    return names(f"**/{cue}", path)
