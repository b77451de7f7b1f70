"""`memory.sharing`: the shared files of a checkout."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..model.entries import Receipt
    from ..share.checking import Report
    from ..share.contents import Outcome
    from ..share.enabling import Enabled
    from ..share.uncommitted import Change
    from ..store.workspace import Workspace

__all__ = ["Report", "Sharing"]


class Sharing:
    def __init__(self, ws: Workspace) -> None:
        self.ws = ws

    def share(self, id: str) -> Receipt:
        from ..model.errors import BadInput
        from ..notes.decisions import share_here
        from ..share.scopes.outer import holder

        if holder(self.ws, id, to_change=True) is not self.ws:
            raise BadInput(
                'That memory is personal. To share it, first run "backstory move ID --to project".'
            )
        return share_here(self.ws, id)

    def unshare(self, id: str) -> Receipt:
        """Delete its file, and those of its earlier versions. It stays as a private memory."""
        from ..share.publishing import unshare
        from ..share.scopes.outer import holder

        return unshare(holder(self.ws, id, to_change=True), id)

    def enable(self, dry_run: bool = False) -> Enabled:
        """Share lasting kinds by default, through the committed settings."""
        from ..share.enabling import enable

        return enable(self.ws.project, dry_run=dry_run)

    def sync(self) -> Outcome:
        """Read every shared file again, whatever its stamp says."""
        from ..share.watching import read_afresh

        return read_afresh(self.ws)

    def check(self) -> Report:
        """Bad files, secrets and open disputes. No store is opened or made."""
        from ..share.checking import check

        return check(self.ws.project)

    def uncommitted(self) -> list[Change]:
        """Empty when git cannot say, which `reminder` and doctor explain."""
        from ..model.errors import GitRefused
        from ..share.uncommitted import changes

        try:
            return changes(self.ws.project)
        except GitRefused:
            return []

    def reminder(self) -> str | None:
        """A line about uncommitted files that no session has been told of yet."""
        from ..share.uncommitted import reminder

        return reminder(self.ws)
