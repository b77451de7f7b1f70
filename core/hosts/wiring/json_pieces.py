"""Our entries in a host's JSON settings: the server, the hooks and permissions."""

from abc import abstractmethod
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from ..events import EVENTS
from ..host import Host
from .json_text import Document, Keys, Unreadable
from .launcher import NAME, Launcher, parse, parse_hook
from .pieces import Piece


@dataclass(frozen=True)
class JsonPiece(Piece):
    #: Whether the host accepts comments and trailing commas in this file.
    comments: bool = field(default=False, kw_only=True)
    #: What a new file starts with, and so may be left with when we go.
    preamble: Mapping[str, object] = field(default_factory=dict, kw_only=True)

    def add(self, text: str) -> str:
        document = Document(text, comments=self.comments)
        if not document.value:
            for key, value in self.preamble.items():
                document.put((key,), value)
        self._add(document)
        return document.text

    def remove(self, text: str) -> str:
        document = Document(text, comments=self.comments)
        if next(self._places(document), None) is None:
            return text
        while keys := next(self._places(document), None):
            document.delete(keys)
        if document.value == self.preamble:
            for key in self.preamble:
                document.delete((key,))
        return "" if document.text.strip() == "{}" else document.text

    @abstractmethod
    def _add(self, document: Document) -> None: ...

    @abstractmethod
    def _places(self, document: Document) -> Iterator[Keys]:
        """Where this piece is in the document."""


@dataclass(frozen=True)
class Server(JsonPiece):
    #: The object that lists the host's servers.
    keys: Keys
    entry: Mapping[str, object]
    label = "MCP server"

    def launchers(self, text: str) -> list[Launcher]:
        found = server_launcher(Document(text, comments=self.comments).get(*self.keys, NAME))
        return [found] if found else []

    @property
    def place(self) -> tuple[object, ...]:
        return self.path, self.keys

    def _add(self, document: Document) -> None:
        refuse_foreign_server(document.get(*self.keys, NAME))
        if document.get(*self.keys, NAME) is None:
            document.put((*self.keys, NAME), self.entry)
        # Field by field, so that one the person added, such as `env`, stays.
        for key, value in self.entry.items():
            document.put((*self.keys, NAME, key), value)

    def _places(self, document: Document) -> Iterator[Keys]:
        if server_launcher(document.get(*self.keys, NAME)):
            yield (*self.keys, NAME)


@dataclass(frozen=True)
class Approval(JsonPiece):
    """One name in a list of what the host may use without asking."""

    keys: Keys
    name: str
    label = "permission"

    @property
    def place(self) -> tuple[object, ...]:
        return self.path, self.keys

    def _add(self, document: Document) -> None:
        if next(self._places(document), None) is None:
            document.append(self.keys, self.name)

    def _places(self, document: Document) -> Iterator[Keys]:
        for index, name in _items(document.get(*self.keys)):
            if name == self.name:
                yield (*self.keys, index)


@dataclass(frozen=True)
class Hooks(JsonPiece):
    #: Each is one of the host's events, and an item for its list: a handler or a group of them.
    entries: Sequence[tuple[str, Mapping[str, object]]]
    label = "hooks"

    def launchers(self, text: str) -> list[Launcher]:
        document = Document(text, comments=self.comments)
        items = (document.get(*keys) for keys in self._places(document))
        handlers = (handler for item in items for handler in item.get("hooks", [item]))
        return [found for found in map(_hook_launcher, handlers) if found]

    def _add(self, document: Document) -> None:
        # Hosts remember that a hook was trusted by its position, so ours is replaced in place.
        while surplus := self._surplus(document):
            document.delete(surplus)
        placed: Counter[str] = Counter()
        for event, entry in self.entries:
            ours = [keys for keys in self._places(document) if keys[1] == event]
            if placed[event] < len(ours):
                document.put(ours[placed[event]], entry)
            else:
                document.append(("hooks", event), entry)
            placed[event] += 1

    def _surplus(self, document: Document) -> Keys | None:
        """A handler of ours that is one too many, or that sits among other people's."""
        wanted: Counter[object] = Counter(event for event, _ in self.entries)
        for keys in self._places(document):
            if not wanted[keys[1]] or len(keys) > 3:
                return keys
            wanted[keys[1]] -= 1
        return None

    def _places(self, document: Document) -> Iterator[Keys]:
        events = document.get("hooks")
        for event, items in events.items() if isinstance(events, dict) else ():
            for index, item in _items(items):
                group = item.get("hooks") if isinstance(item, dict) else None
                ours = [inner for inner, handler in _items(group) if _hook_launcher(handler)]
                if _hook_launcher(item) or (ours and len(ours) == len(_items(group))):
                    yield "hooks", event, index
                else:
                    yield from (("hooks", event, index, "hooks", inner) for inner in ours)


def hooks_of(host: Host) -> list[tuple[str, str, dict[str, str]]]:
    """Each hook to wire: the host's name for the event, ours, and the fields that pick tools."""
    return [
        (name, event, {"matcher": pattern} if pattern else {})
        for event, names in host.events.items()
        for name in names.split()
        for pattern in host.tools.get(event, "").split(" ")
    ]


def grouped_hooks(
    launcher: Launcher, host: Host, per_second: int = 1
) -> list[tuple[str, dict[str, object]]]:
    """Hook entries in the shape that Claude Code began and Codex and Gemini follow."""
    entries: list[tuple[str, dict[str, object]]] = []
    for name, event, matcher in hooks_of(host):
        handler = {
            "type": "command",
            **launcher.hook(event, host),
            "timeout": EVENTS[event].timeout * per_second,
        }
        entries.append((name, {**matcher, "hooks": [handler]}))
    return entries


def server_fields(words: list[str]) -> dict[str, object]:
    return {"command": words[0], "args": words[1:]}


def server_launcher(entry: object) -> Launcher | None:
    if not isinstance(entry, Mapping):
        return None
    command = entry.get("command")
    words = command if isinstance(command, list) else [command]
    return parse([*words, *(word for _, word in _items(entry.get("args")))], "serve")


def refuse_foreign_server(entry: object) -> None:
    if entry is not None and server_launcher(entry) is None:
        raise Unreadable(f'it has a server named "{NAME}" that Backstory did not put there')


def _hook_launcher(handler: object) -> Launcher | None:
    if not isinstance(handler, dict):
        return None
    return parse_hook(handler.get("bash") or handler.get("command"))


def _items(value: object) -> list[tuple[int, Any]]:
    return list(enumerate(value)) if isinstance(value, list) else []
