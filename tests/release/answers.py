"""What a store says, in a form that later versions must still say."""

import hashlib
import json
from pathlib import Path

from core.health.stats import gather
from core.model import dates
from core.recall.search.answers import Query
from core.store import migrations, sessions

#: When the fixtures' story begins, and when they are asked.
BEGINNING, TODAY = "2025-03-01T12:00:00Z", "2025-03-21T12:00:00Z"
SCHEMAS = Path(migrations.__file__).parent
QUESTIONS = {
    "prices": {},
    "api port": {},
    "api port then": {"as_of": "2021-01-01T00:00Z"},
    "coupon migration": {"known_at": "2025-03-02T00:00Z"},
    "pigeon": {},
    "東京": {},
}


def answers(memory):
    ids = [entry.id for entry in memory.entries(include_all=True)]
    stats = gather(memory.ws).as_json()
    return {
        "records": {id: json.loads(json.dumps(memory.show(id).as_json())) for id in ids},
        "best match": {text: _best_match(memory, text, when) for text, when in QUESTIONS.items()},
        "stats": {name: stats[name] for name in ("by_status", "evictions", "regrets")},
        "skipped lines": sessions.skipped(memory.ws.db),
        "settings": {"budget": memory.settings.budget, "subagent": memory.settings.subagent_budget},
    }


def _best_match(memory, text, when):
    moments = {axis: dates.parse(moment) for axis, moment in when.items()}
    query = Query(text, mode="keyword", counts_as_use=False, **moments)
    return memory.search(query).hits[0].entry.record.text


def checksums(folder):
    """Of a format's scripts, whatever line endings the checkout gave them."""
    return {
        script.name: hashlib.sha256(script.read_text("utf-8").encode()).hexdigest()[:16]
        for script in sorted(folder.glob("*.sql"))
    }


def lost(old, new, place=""):
    """What `old` says and `new` does not. An object may have gained fields."""
    if isinstance(old, dict) and isinstance(new, dict):
        gone = [f"{place}/{name} is gone" for name in old if name not in new]
        return gone + [x for n in old if n in new for x in lost(old[n], new[n], f"{place}/{n}")]
    if isinstance(old, list) and isinstance(new, list) and len(old) == len(new):
        return [x for pair in zip(old, new, strict=True) for x in lost(*pair, f"{place}[]")]
    return [] if old == new else [f"{place} was {old!r} and is {new!r}"]
