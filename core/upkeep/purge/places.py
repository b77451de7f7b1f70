"""Every place where text can rest, and what a purge does there.

A test fails for a table or a file that is not listed. Until it is, a purge blanks such a table,
and names such a file if it holds the text.
"""

from __future__ import annotations

import os
from enum import Enum, auto
from fnmatch import fnmatchcase


class Table(Enum):
    #: Records, and what `commit` derives from them. Another record that has the text is named.
    RECORDS = auto()
    #: The text is cut out of each row. In JSON, a list's entry with a word of it is dropped.
    BLANKED = auto()
    #: No search shows these rows and nothing needs them, so one with a word of the text is dropped.
    DROPPED = auto()
    #: Only ids, hashes, numbers and our own vocabulary.
    NO_TEXT = auto()


class File(Enum):
    STORE = auto()  #: rewritten without its free pages, and then searched
    COPY = auto()  #: of the store; replaced by a new backup if it holds the text
    LOG = auto()  #: JSON lines, which the text is cut out of
    GIVEN = auto()  #: what hooks gave to models; see `traces.py`
    JOURNAL = auto()  #: events that wait for the worker, which the text is cut out of
    CACHE = auto()  #: deleted, and made again when it is needed
    GUARDS = auto()  #: written again from the store
    PROVIDER = auto()  #: a recall provider's copy, which is deleted
    SHARED = auto()  #: personal memories as files; see `core.share.purging`
    STORES = auto()  #: in the home, a folder that has these places in turn
    NO_TEXT = auto()  #: ids, hashes, paths, settings, and what is derived from the code


_TABLES = {
    Table.RECORDS: """
        records events search search_content search_data search_idx search_terms vectors
        citations meta
    """,
    Table.BLANKED: "sessions turns edits reflections dismissed_quotes shared_files shared_folders",
    Table.DROPPED: "calls failed_commands sightings",
    Table.NO_TEXT: """
        sqlite_master sqlite_sequence search_config search_docsize links views held_records
        held_events states totals uses active_days contexts injections vector_models bookmarks
        sayings duplicates scrubbed finished_steps open_turns refusals private_words applied
    """,
}
#: Patterns of the names in the home and in a store's folder.
_FILES = {
    File.STORE: "memory.db memory.db-wal memory.db-shm memory.db-journal",
    File.COPY: "backups damaged recovering",
    File.LOG: "activity.log activity.log.1 failures.log failures.log.1",
    File.GIVEN: "given",
    File.JOURNAL: "backlog",
    # A short word can be found again from its checksum in `watched`.
    File.CACHE: "card offer prepared-* watched *.slow ollama-*.failed",
    File.GUARDS: "guards.json",
    File.PROVIDER: "providers",
    File.SHARED: ".backstory",
    File.STORES: "proj_* personal linked",
    File.NO_TEXT: """
        *.lock *.told memory.db.made config.toml *.settings.cache project.json project.witness
        folders repositories withheld sessions run remnants models code-index links moves proposed
        backups.elsewhere purges.jsonl given.purged providers.erase upkeep.json failures.seen
        purges.linked.jsonl hook-runs reflection.calls trial carried-* off start-* starts
        trials.passed
    """,
}


def of_table(name: str) -> Table | None:
    return next((sort for sort, names in _TABLES.items() if name in names.split()), None)


def of_file(name: str) -> File | None:
    """The scratch file of a writer that was killed counts as the file that it was to become."""
    if name.startswith(".") and name.endswith(".tmp"):
        name = name[1:].rsplit(".", 2)[0]
    matching = (
        sort for sort, all in _FILES.items() for each in all.split() if fnmatchcase(name, each)
    )
    return next(matching, None)


def files(folder: str, sort: File | None) -> list[str]:
    """Those of this sort in the home or a store's folder, and those in its folders of this sort."""
    found = []
    for name in os.listdir(folder):
        if of_file(name) is sort:
            path = os.path.join(folder, name)
            found += [path] if os.path.isfile(path) else []
            found += [os.path.join(at, each) for at, _, names in os.walk(path) for each in names]
    return found
