"""Giving records their vectors after the fact, and learning what the model's cosines mean.

Unrelated texts are near 0 for one model and above 0.7 for another, so no fixed threshold
serves both. Each model is measured once on a few questions and their answers.
"""

from __future__ import annotations

import time
from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np

from ...llm.embedder import Embedder, EmbedderError
from ...model import ids
from ...model.errors import StoreError
from ...model.records import Record
from ...store.workspace import Workspace
from ...text import passages
from ...text.english import is_foreign
from ...text.terms import words
from . import matrix, vectors
from .matrix import packed, unit
from .vectors import Scale

_PAIRS = {
    "How are passwords stored?": "Passwords are hashed with a salt before they are saved.",
    "Why is the page slow to load?": "Large images made the home page take nine seconds.",
    "When do we publish releases?": "A new version goes out on the first Monday of each month.",
    "What happens if a payment fails?": "A declined card is charged again after three days.",
    "Who may delete an account?": "Only administrators can remove a user.",
    "How long do we keep the logs?": "Log files are archived for ninety days, then erased.",
    "Which font do headings use?": "Titles are set in a bold serif typeface.",
    "Why did the compiler reject it?": "The build breaks on a missing header file.",
}
FOREIGN_SENTENCES = (
    "La abuela dejó las llaves en la mesa de la cocina.",
    "A avó deixou as chaves na mesa da cozinha.",
    "La grand-mère a laissé les clés sur la table de la cuisine.",
    "Die Großmutter hat den Schlüssel auf dem Tisch liegen lassen.",
    "Бабушка оставила ключи на кухонном столе.",
    "奶奶把钥匙放在厨房的桌子上了。",
    "祖母は台所のテーブルに鍵を置きました。",
    "할머니가 식탁 위에 열쇠를 두고 가셨습니다.",
)
_FOREIGN_SHARE = 0.25
#: For a model that cannot tell these answers from the others.
_LEAST_GAP, _USUAL = 0.03, (0.05, 0.55)

#: Seconds to wait for one request while someone waits for an answer, and in the background.
_QUERY_TIMEOUT, _BATCH_TIMEOUT = 5.0, 60.0
#: Passages in one request, likewise.
_SMALL_BATCH, _BATCH = 8, 32
_BRIEF_WAIT = 0.25
_QUERY_CHARACTERS = 1_000
#: Text beyond this many passages is found by keywords alone.
_MAX_PASSAGES = 24
#: The least cosine of one sentence's vectors, then and now, if one model made both.
_SAME_MODEL = 0.95


def measure(embedder: Embedder, timeout: float) -> Scale:
    questions = unit(embedder.embed(list(_PAIRS), queries=True, timeout=timeout))
    texts = [*_PAIRS.values(), *FOREIGN_SENTENCES]
    stored = embedder.embed(texts, queries=False, timeout=timeout)
    answers, foreigners = unit(stored[: len(_PAIRS)]), packed(stored[len(_PAIRS) :])
    if questions.shape != answers.shape:
        raise EmbedderError(f"{embedder.name} gives vectors of varying length. Use another model.")
    made = questions.any(axis=1) & answers.any(axis=1)  # a text that the model fails on is all 0
    cosines, own = questions[made] @ answers[made].T, np.eye(made.sum(), dtype=bool)
    unrelated, related = _USUAL
    if made.sum() > 1 and cosines[own].mean() - cosines[~own].mean() >= _LEAST_GAP:
        unrelated, related = float(cosines[~own].mean()), float(cosines[own].mean())
    return Scale(questions.shape[1], unrelated, related, foreigners)


def for_query(scale: Scale, text: str, vector: Sequence[float]) -> Scale:
    """To a model that knows only English, any two texts in another language are alike.

    So for such a query, "unrelated" is as close as an idle sentence in its language comes.
    """
    asked = words(text)
    if sum(is_foreign(word.term) for word in asked) < _FOREIGN_SHARE * len(asked):
        return scale
    idle = np.frombuffer(scale.foreigners, dtype=np.int8).reshape(-1, scale.width)
    rise = max(float((unit(idle.tolist()) @ unit([vector])[0]).max()) - scale.unrelated, 0)
    return replace(scale, unrelated=scale.unrelated + rise, related=scale.related + rise)


class Embedding:
    """One embedder at work on one store. With `hurried`, it waits for no lock."""

    def __init__(self, ws: Workspace, embedder: Embedder, *, hurried: bool) -> None:
        self._ws = ws
        self._embedder = embedder
        self._hurried = hurried
        self._timeout = _QUERY_TIMEOUT if hurried else _BATCH_TIMEOUT
        self._batch = _SMALL_BATCH if hurried else _BATCH
        self._model = embedder.name
        self._recognised = not embedder.replaceable

    def closeness(
        self, text: str, seconds: float, *, heal: bool = True, may_lag: bool = False
    ) -> matrix.Closeness | None:
        """Compare a query with the store, after at most `seconds` spent on pending vectors.

        With `may_lag`, a large store's newest vectors may be left out.
        """
        asked = _encodable(text[:_QUERY_CHARACTERS])
        [query] = self._embedder.embed([asked], queries=True, timeout=self._timeout)
        if not any(query):
            raise EmbedderError(f"{self._model} gives no vector for this query. Reword it.")
        scale = self._scale(len(query))
        wanted = self._ws.db, self._model, scale.width
        if not (stored := may_lag and matrix.large_and_warm(*wanted)):
            if heal:
                self.catch_up(seconds)
            stored = matrix.current(*wanted)
        scale = for_query(scale, asked, query)
        return matrix.Closeness(stored, query, scale) if len(stored.ids) else None

    def verify(self) -> None:
        """Make sure that the embedder works, and is still the one that made the vectors."""
        self._scale(len(self._embedder.embed(["ready"], queries=True, timeout=self._timeout)[0]))

    def catch_up(
        self, seconds: float | None, progress: Callable[[int, int], None] | None = None
    ) -> int:
        """Embed pending records until none is left or time is up. Returns how many.

        With no limit, those that the model has failed on are tried again.
        """
        db, done = self._ws.db, 0
        if seconds is None:
            self._write(lambda: vectors.requeue_failed(db, self._model))
        stop = None if seconds is None else time.monotonic() + seconds
        pending = vectors.pending(db, self._model) if vectors.count_pending(db, self._model) else []
        while done < len(pending) and (stop is None or not done or time.monotonic() < stop):
            batch = _one_request(
                vectors.sources(db, pending[done : done + self._batch]), self._batch
            )
            if not batch or not self._store(batch):
                break
            done += len(batch)
            if progress:
                progress(done, len(pending))
        return done

    def _store(self, batch: dict[int, Record]) -> bool:
        pieces = {seq: _pieces(record) for seq, record in batch.items()}
        hashes = {seq: ids.derived_id(*texts) for seq, texts in pieces.items()}
        made = vectors.by_text(self._ws.db, self._model, hashes.values())
        new = {hashes[seq]: texts for seq, texts in pieces.items() if hashes[seq] not in made}
        before = scale = vectors.scale(self._ws.db, self._model)
        if new:
            texts = [text for each in new.values() for text in each]
            rows = list(self._embedder.embed(texts, queries=False, timeout=self._timeout))
            scale = self._scale(len(rows[0]))
            if scale != before:  # what was found by its text came from another model
                made.clear()
            for digest, each in new.items():
                own, rows = rows[: len(each)], rows[len(each) :]
                made[digest] = matrix.packed(own) if any(map(any, own)) else b""

        def save() -> None:
            # While the model ran, a record may have been purged or replaced.
            now = vectors.sources(self._ws.db, list(batch))
            stored = vectors.scale(self._ws.db, self._model)
            if stored and scale and stored.width == scale.width:
                kept = [
                    s
                    for s in batch
                    if now.get(s) == batch[s] and batch[s].text and hashes[s] in made
                ]
                values = [(s, batch[s].kind.value, hashes[s], made[hashes[s]]) for s in kept]
                vectors.add(self._ws.db, self._model, values)

        return self._write(save)

    def _scale(self, width: int) -> Scale:
        known = vectors.scale(self._ws.db, self._model)
        if known and known.width == width and self._made(known):
            return known
        scale = measure(self._embedder, self._timeout)
        if scale.width != width:
            raise EmbedderError(
                f"{self._model} gives vectors of varying length. Use another model."
            )
        saved = self._write(lambda: vectors.put_scale(self._ws.db, self._model, scale, known))
        if known and not saved:
            raise EmbedderError(f'{self._model} is not the model it was. Run "backstory sync".')
        self._recognised = True
        return scale

    def _made(self, known: Scale) -> bool:
        """Whether this is the model that was measured: it then embeds a sentence as it did."""
        if self._recognised:
            return True
        rows = np.frombuffer(known.foreigners, dtype=np.int8).reshape(-1, known.width)
        at = int(rows.any(axis=1).argmax())
        sentence = FOREIGN_SENTENCES[at]
        [now] = self._embedder.embed([sentence], queries=False, timeout=self._timeout)
        if len(now) != known.width:
            return False
        before, after = matrix.unit([rows[at].tolist(), now])
        self._recognised = not (before.any() and after.any()) or before @ after >= _SAME_MODEL
        return self._recognised

    def _write(self, change: Callable[[], None]) -> bool:
        if not self._hurried:
            with self._ws.write():
                change()
            return True
        try:
            with self._ws.db.write(_BRIEF_WAIT):
                change()
        except (StoreError, OSError):
            return False
        return True


def _one_request(batch: dict[int, Record], limit: int) -> dict[int, Record]:
    """As many of the first records as hold about `limit` passages."""
    taken, size = {}, 0
    for seq, record in batch.items():
        taken[seq] = record
        size += len(_pieces(record))
        if size >= limit:
            break
    return taken


def _pieces(record: Record) -> Sequence[str]:
    text = "\n".join(filter(None, (record.text, record.next)))
    cut = passages.pieces(text, passages.EMBEDDED_WIDTH)[:_MAX_PASSAGES]
    key = record.key and record.key.translate(str.maketrans("._-/:", "     "))
    name = record.title or key
    return [_encodable(f"{name[:200]}: {piece}" if name else piece) for piece in cut]


def _encodable(text: str) -> str:
    return text.encode("utf-8", "replace").decode().replace("\0", " ")
