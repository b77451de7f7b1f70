"""What a model's cosines mean.

Unrelated texts are near 0 for one model and above 0.7 for another, so no fixed threshold
serves both. Each model is measured once on a few questions and their answers.
"""

from __future__ import annotations

import numpy as np

from core.search.embedder import Embedder, EmbedderError
from core.search.matrix import unit
from core.search.vectors import Scale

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
#: For a model that cannot tell these answers from the others.
_LEAST_GAP, _USUAL = 0.03, (0.05, 0.55)


def measure(embedder: Embedder, timeout: float) -> Scale:
    questions = unit(embedder.embed(list(_PAIRS), queries=True, timeout=timeout))
    answers = unit(embedder.embed(list(_PAIRS.values()), queries=False, timeout=timeout))
    if questions.shape != answers.shape:
        raise EmbedderError(f"{embedder.name} gives vectors of varying length. Use another model.")
    cosines = questions @ answers.T
    own = np.eye(len(_PAIRS), dtype=bool)
    unrelated, related = float(cosines[~own].mean()), float(cosines[own].mean())
    telling = related - unrelated >= _LEAST_GAP
    return Scale(questions.shape[1], *((unrelated, related) if telling else _USUAL))
