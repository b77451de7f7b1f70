"""Which branches have yet to be merged. Git is asked once, and again only when one has moved."""

from __future__ import annotations

import json
import time

from ..model import times
from ..model.records import Kind, Origin
from ..project import since
from . import meta

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

    from ..model.records import Record
    from .workspace import Workspace

_VERDICTS, _MOST_VERDICTS = "merge verdicts", 300
#: With fewer seconds than this left, a hook does not start git.
_SPARE = 3.0
#: Seconds after which one listing leaves the branches that it has not asked about to the next.
_PATIENCE = 0.5


def apart(ws: Workspace, records: Iterable[Record]) -> dict[str, str]:
    """By id, where those come from that were made on a branch which is not merged into this."""
    checkout, found = ws.project.checkout, {}
    known: dict[tuple[str, str], bool | None] = {}
    until = time.monotonic() + _PATIENCE
    for record in records if checkout else ():
        who = record.provenance
        if not (checkout and who.branch and who.commit) or who.branch in ws.branches:
            continue
        # A shared record is in view only where its file is, and a note names its branch itself.
        if record.shared or who.origin is Origin.IMPORT or record.kind is Kind.SESSION:
            continue
        if (key := (who.branch, who.commit)) not in known:
            may_ask = time.monotonic() < until
            known[key] = who.branch in checkout.trunks() or has_arrived(
                ws, *key, checkout.commit(), may_ask=may_ask
            )
        if not known[key]:
            is_sure = known[key] is False and checkout.has_branch(who.branch)
            found[record.id] = f"from the {'unmerged ' * is_sure}branch {who.branch}"
    return found


def has_arrived(
    ws: Workspace, branch: str, commit: str, into: str | None, *, may_ask: bool = True
) -> bool | None:
    """Whether what was done on `branch`, on top of `commit`, is in `into`. None if not known."""
    checkout = ws.project.checkout
    if not (checkout and into):
        return None
    tip = checkout.tip(branch)
    if tip and checkout.is_only_begun(branch):
        return False
    noted = [value for name, value, *_ in ws.noted(meta.put) if name == _VERDICTS]
    known = noted[-1] if noted else meta.get(ws.db, _VERDICTS)
    verdicts: dict[str, list[str]] = json.loads(known or "{}")
    name = f"{branch} {ws.branches[0]}"
    last_tip, asked, verdict = verdicts.get(name) or ["", "", ""]
    # A deleted branch is known by its last tip, and is worth asking about only once a day.
    subject, occasion = (tip, into) if tip else (last_tip or commit, times.day(ws.now()))
    if subject == into:
        return True
    if subject == last_tip and (verdict or asked == occasion):
        return bool(verdict)
    if not may_ask or ((left := ws.time_left()) is not None and left < _SPARE):
        return None
    merged = since.is_merged(checkout, subject, into)
    verdicts.pop(name, None)
    latest = [*verdicts.items(), (name, [subject, occasion, "merged" * merged])]
    ws.note(meta.put, _VERDICTS, json.dumps(dict(latest[-_MOST_VERDICTS:])))
    return merged
