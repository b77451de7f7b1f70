"""`memory.upkeep`: upkeep and health. Each method imports its own part, as a hook calls one."""

from __future__ import annotations

from ..share.scopes import outer as scopes

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from ..health.configuring import Change, Setting
    from ..health.stats import Stats
    from ..health.stores import Store
    from ..model.checks import Check
    from ..model.entries import Entry, Receipt
    from ..model.records import Kind
    from ..notes.duplicates import Pair
    from ..store.workspace import Workspace
    from ..upkeep.backups import Backup
    from ..upkeep.eviction import Evicted
    from ..upkeep.purge.purging import Purged
    from ..upkeep.schedule import Rota
    from ..upkeep.sweep import Swept

__all__ = ["Change", "Evicted", "Store", "Swept", "Upkeep"]


class Upkeep:
    def __init__(self, ws: Workspace) -> None:
        self._ws = ws

    def stats(self) -> Stats:
        from ..health import stats

        return stats.gather(self._ws)

    def duplicates(self, limit: int | None = None) -> list[Pair]:
        """Open pairs of current records that may repeat or contradict each other, latest first."""
        from ..notes import duplicates

        return duplicates.open_pairs(self._ws, limit)

    def distinct(self, id: str, other: str | None = None, reason: str | None = None) -> Receipt:
        """Settle a pair by saying that both hold; with no `other`, every pair that `id` is in."""
        from ..notes import decisions
        from ..store.private_words import kept_from

        reason = reason and kept_from(self._ws, reason)
        return decisions.distinct_here(self._holder(id), id, other, reason)

    def supersede(self, kept: str, retired: str) -> Receipt:
        """Settle a pair by letting one side replace the other."""
        from ..notes import decisions

        return decisions.supersede_here(self._holder(kept), kept, retired)

    def dedupe(
        self, *, dry_run: bool = False, progress: Callable[[int, int], None] | None = None
    ) -> Swept:
        """Compare each current record with its near ones. The LLM judges, if there is one."""
        from ..upkeep import sweep

        return sweep.dedupe(self._ws, dry_run=dry_run, progress=progress)

    def consolidate(self, *, dry_run: bool = False) -> Evicted:
        """Evict what has gone cold for long enough, and let old candidates lapse."""
        from ..upkeep import eviction

        return eviction.consolidate(self._ws, dry_run=dry_run)

    def prune(self, days: int, kind: Kind | None = None, *, dry_run: bool = False) -> Evicted:
        """Evict what was neither written nor used in the last `days` of the calendar."""
        from ..upkeep import eviction

        return eviction.prune(self._ws, days, kind, dry_run=dry_run)

    def run_if_due(self) -> bool:
        """A slice of what is due, in the server or at a session's end. True if more remains."""
        from ..upkeep import schedule

        in_hook = self._ws.time_left() is not None
        return self._run(schedule.SESSION_END if in_hook else schedule.SERVER)

    def after_turn(self) -> None:
        """A slice of what nobody else has done in time."""
        from ..upkeep import schedule

        schedule.run_if_due(self._ws, schedule.TURN_END)

    def after_command(self) -> None:
        """A slice of what is due, once a command that saves has printed its result."""
        from ..upkeep import schedule

        self._run(schedule.COMMAND)

    def doomed(self, id: str) -> list[Entry]:
        """What purging `id` would erase: the record first."""
        from ..upkeep.purge import purging

        return purging.doomed(self._holder(id), id)

    def purge(self, id: str) -> Purged:
        """Erase for good. It raises StoreError unless the bytes are then gone."""
        from ..upkeep.purge import purging

        return purging.purge(self._ws, id)

    def checks(self, *, fix: bool = False, whole: bool = True) -> list[Check]:
        """Doctor's findings, on a store in any state. Without `whole`, not every record is read."""
        from ..health import doctor
        from ..health import doctor as outer

        return doctor.examine_project(self._ws, fix=fix, whole=whole) + outer.examine_others(
            self._ws, fix=fix
        )

    def back_up(self, path: str | None = None) -> Backup:
        from ..upkeep import backups

        if path is None:
            return backups.take(self._ws, backups.MANUAL)
        return backups.copy_to(self._ws, path)

    def backups(self) -> list[Backup]:
        from ..upkeep import backups

        return backups.existing(self._ws.project.folder)

    def stores(self) -> list[Store]:
        """Every project's store in this home. No database is opened."""
        from ..health import stores

        return stores.listed(self._ws.project)

    def require_usable_sqlite(self) -> None:
        from ..store.database import require_usable_sqlite

        require_usable_sqlite(thorough=True)

    def link(self, store: str, *, force: bool = False) -> Store:
        from ..health import stores

        return stores.link(self._ws, store, force=force)

    def settings(self) -> list[Setting]:
        from ..health import configuring

        return configuring.current(self._ws.loaded_settings)

    def settings_files(self) -> dict[str, str]:
        from ..project.settings import layer_files

        return layer_files(self._ws.project)

    def setting(self, name: str) -> Setting:
        from ..health import configuring

        return configuring.one(self._ws, name)

    def configure(self, name: str, value: str | None, layer: str | None = None) -> Change:
        """Set a setting in one layer's file, or with no value take it out."""
        from ..health import configuring

        ws = self._ws
        if value is None:
            change = configuring.remove(ws, name, layer)
        else:
            change = configuring.assign(ws, name, value, layer)
        if name == "personal_folder" and change.path:
            from ..share.scopes.following import follow_setting

            follow_setting(ws)
        return change

    def _holder(self, id: str) -> Workspace:
        return scopes.holder(self._ws, id, to_change=True)

    def _run(self, rota: Rota) -> bool:
        """In the project's store, and then in the others. A link's cache is only scrubbed."""
        from ..upkeep import schedule

        more = schedule.run_if_due(self._ws, rota)
        for_links = {name: gap for name, gap in rota.items() if name == "scrub"}
        told = list(self._ws.warnings)
        for outer in scopes.around(self._ws):
            with outer.spared():
                more = more or schedule.run_if_due(outer, for_links if outer.is_linked else rota)
        self._ws.warnings[:] = told  # whoever reads those stores is told
        return more
