"""The words by which a commit message shows that it explains something.

They are looked up, not searched for: every commit of a long history passes through here.
"""

from __future__ import annotations

import string
from enum import IntEnum, auto
from itertools import pairwise, product


class Cue(IntEnum):
    REASON = auto()
    CHOICE = auto()
    CONSEQUENCE = auto()
    TROUBLE = auto()
    LIMIT = auto()
    ALTERNATIVE = auto()
    ACCOUNT = auto()


#: A word, or two with `+` between them. Either may be several choices, with `|` between them.
_PHRASES = {
    Cue.REASON: """because otherwise due+to caused+by root+cause cause|reason|problem|issue+is|was
        turns|turned+out reason|rationale|why|cause|motivation+: that's|is+why without+this|it|that
        since+it|it's|they|we|this|that|these|there|some|not weil sonst andernfalls parce sinon
        porque debido|devido+a perché altrimenti omdat потому так+как иначе из-за ponieważ""",
    Cue.CHOICE: """decided decision chose opted on+purpose deliberately intentionally by+design
        tradeoff trade-off workaround work-around work+around breaking+change
        we+tried|considered""",
    Cue.CONSEQUENCE: """cause causes caused causing lead|leads|led|leading+to so+that|we ,+so
        result|results|resulted|resulting+in to+avoid|prevent|ensure|stop avoids prevents
        therefore thus hence since which+means|meant|made|makes|left as+it|they|we|this|these
        apparently""",
    Cue.TROUBLE: """race races raced deadlock deadlocks deadlocked crash crashes crashed crashing
        segfault segfaults leak leaks leaked leaking overflow overflows overflowed corrupt corrupts
        corrupted corruption hang hangs hung broke broken break breaks fail fails failed failing
        failure failures regression timeouts times|timed+out flaky silently incompatible unsafe
        vulnerable vulnerability twice duplicate duplicates duplicated lose loses lost losing stale
        wrong wrongly incorrect incorrectly slow slower rejects rejected refuses exhausted exhausts
        drift drifted dropped drops blocked starved oom
        too+many|much|long|large|big|small|early|late""",
    Cue.LIMIT: """cannot can't must only+works|supports|accepts|allows requires expects assumes
        not|doesn't|don't|didn't|won't+support|work|allow|handle|guarantee|scale
        not|isn't|aren't+thread-safe|reentrant|safe|portable|available|supported never""",
    Cue.ALTERNATIVE: "instead rather+than in+favor|favour no+longer",
    Cue.ACCOUNT: "we|code|it|they+was|were previously previous|old+code|version|implementation",
}
_UNSPACED_REASONS = "因为 由于 否则 原因 导致 ため 理由 때문".split()  # noqa: SIM905
_CUES = {
    words if len(words) > 1 else words[0]: cue
    for cue, phrases in _PHRASES.items()
    for phrase in phrases.split()
    for words in product(*(choices.split("|") for choices in phrase.split("+")))
}
_SIGNS = "".join(set(string.punctuation) - set("'-_,:/"))
_SPACES = bytes.maketrans(_SIGNS.encode(), b" " * len(_SIGNS))


def cues_in(text: str) -> set[Cue]:
    bare = text.lower().replace("’", "'").encode(errors="replace").translate(_SPACES).decode()
    words = bare.replace(",", " , ").replace(":", " : ").split()
    found = {_CUES[each] for each in _CUES.keys() & (*words, *pairwise(words))}
    if not text.isascii() and any(word in text for word in _UNSPACED_REASONS):
        found.add(Cue.REASON)
    return found


def weight(cues: set[Cue]) -> int:
    """A reason or a choice that is stated outright counts double."""
    return len(cues) + (Cue.REASON in cues) + (Cue.CHOICE in cues)
