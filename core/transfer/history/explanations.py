"""Whether a commit message explains something that the code does not show.

They are looked up, not searched for: every commit of a long history passes through here.
"""

from __future__ import annotations

import re
import string
from enum import IntEnum, auto
from itertools import pairwise, product
from typing import NamedTuple

from ...model.records import Kind
from ...text import sentences

_LONGEST_READ = 6_000
_LONGEST_SUBJECT, _LONGEST_REASON = 200, 520
#: With fewer words than this in all, a "because" explains nothing to one who was not there.
_FEWEST_WORDS = 9
_ENOUGH = 2

#: A subject that names a choice, of which the body may then give the grounds.
_CHOOSES = re.compile(
    r"(?:\S+: +|\[[^]]*\] *)?(?:use|switch|replace|migrate|prefer|pin|keep|disable|stop|drop|limit"
    r"|cap|avoid|adopt|store|force|downgrade|never|always|only|do not|don't)\b"
)
#: Subjects of commits whose bodies are generated, or whose reasons die with them.
_CHORE = re.compile(
    r"^(?:\W*merge\b|(?:fixup|squash|amend)!|wip\b|initial (?:commit|import)|v?\d+\.\d+\S*$"
    r"|(?:\S+: )?(?:bump|release|prepare (?:for )?release|regenerate|lock file)\b"
    r"|(?:style|\w+\((?:deps|deps-dev|release)\))[:(])"
    r"|\b(?:typos?|spelling|whitespace|indentation|reformat\w*|changelog|copyright|translations?)\b"
)
#: These are routine unless they give a reason outright.
_MINOR = re.compile(
    r"^\W*(?:docs?|chore|tests?|minor|specs?)\b"
    r"|\b(?:warnings?|readme|comments?|clean(?:ed)? ?ups?|useless|unnecessary|unused"
    r"|unneeded|redundant|lint\w*|renam\w*|documentation)\b"
)
_TRAILER = re.compile(
    r"(?i)(?:[a-z]+(?:-[a-z]+)*-(?:by|id|to|on|url|from)|cc|git-svn-id|refs?|see|bug|link):"
    r"|(?:fix(?:e[sd])?|close[sd]?|resolve[sd]?|see(?: also)?|refs?):? *\S*[#/\d]\S*$"
    r"|https?://\S+$|\(cherry picked from|#? ?conflicts:|\W*generated with \[|\W+$"
)
_REVERT = re.compile(
    r"(?i)(?:\S+: +|\[[^]]*\] *)?(revert(?:s|ed|ing)?|reapply|roll ?back|back out)\b"
)
_REVERTED = re.compile(
    r"(?i)(?:this (?:\w+ )?reverts (?:the )?commits?|^reverts?)\s+([0-9a-f]{7,64})\b"
    r"(?:,\s+reversing\s+changes\s+made\s+to\s+[0-9a-f]+)?[.,]?|^reverts \S+#\d+\.?",
    re.MULTILINE,
)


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


class Explanation(NamedTuple):
    kind: Kind
    subject: str
    reason: str  #: may be empty, if the subject says it all or a revert gives none
    is_revert: bool = False
    reverts: tuple[str, ...] = ()  #: hashes, perhaps cut short

    @property
    def reverted_subject(self) -> str:
        return self.subject.partition('"')[2].rpartition('"')[0] if self.is_revert else ""

    @property
    def is_bare(self) -> bool:
        """Whether it is a revert that gives no reason, in its body or beside what it names."""
        own = self.subject.replace(self.reverted_subject, "", 1)
        return self.is_revert and not self.reason and not cues_in(own)


def explained(message: str) -> Explanation | None:
    """None for a routine commit."""
    message = message[:_LONGEST_READ].strip()
    subject, _, body = message.partition("\n")
    subject = sentences.shortened(subject.strip(), _LONGEST_SUBJECT)
    if _REVERT.match(subject) or "This reverts commit" in body:
        hashes = tuple(filter(None, _REVERTED.findall(body)))
        reason = _gist(_prose(_REVERTED.sub("", body)))
        return Explanation(Kind.GOTCHA, subject, reason, True, hashes)
    if message.count(" ") + message.count("\n") < _FEWEST_WORDS - 1 and message.isascii():
        return None
    lowered = subject.lower()
    chooses = bool(_CHOOSES.match(lowered))
    if weight(cues_in(message)) + chooses < _ENOUGH or _CHORE.search(lowered):
        return None
    paragraphs = _prose(body)
    # "Fix the build due to a missing header" is all said by its diff.
    if not paragraphs and not chooses and ("due to" in lowered or "workaround" in lowered):
        return None
    grounds = cues_in(" ".join(paragraphs))
    # A subject says what was done. Only an outright reason in it also says why.
    found = grounds | cues_in(subject) & {Cue.REASON, Cue.CHOICE}
    if Cue.ALTERNATIVE not in found and chooses and grounds:
        found.add(Cue.ALTERNATIVE)
    found |= cues_in(subject) if grounds - {Cue.ALTERNATIVE} else set()
    if weight(found) < _ENOUGH + bool(_MINOR.search(lowered)):
        return None
    # The long account of a feature has such words here and there, and explains nothing by them.
    if sum(map(len, paragraphs)) > _LONGEST_REASON:
        is_pointed = chooses or "fix" in lowered or Cue.TROUBLE in cues_in(subject)
        said = _sentences(paragraphs)
        if max(weight(cues_in(each)) for each in said) < _ENOUGH + (not is_pointed):
            return None
    is_fix = "fix" in lowered or Cue.TROUBLE in found or Cue.ACCOUNT in found
    is_choice = chooses or Cue.CHOICE in found or not is_fix
    return Explanation(Kind.DECISION if is_choice else Kind.GOTCHA, subject, _gist(paragraphs))


def _prose(body: str) -> list[str]:
    """Its paragraphs, each on one line, without trailers, code, logs or lists of squashed work."""
    paragraphs = []
    for block in re.split(r"\n[ \t\r]*\n", re.sub(r"(?s)```.*?```|<!--.*?-->", "", body)):
        lines = [
            line.strip()
            for line in block.split("\n")
            if line.strip()
            and not line.startswith(("    ", "\t", "$ ", "==", "#"))
            and not _TRAILER.match(line.strip())
        ]
        is_squashed = len(lines) == 1 and lines[0].startswith("* ") and not cues_in(lines[0])
        if lines and not is_squashed:
            paragraphs.append(" ".join(lines))
    return paragraphs


def _sentences(paragraphs: list[str]) -> list[str]:
    parts = (part for paragraph in paragraphs for part in re.split(r" (?=[*-] )", paragraph))
    return [sentence for part in parts for sentence in sentences.sentences(part)]


def _gist(paragraphs: list[str]) -> str:
    """All of a short body. Of a long one, the sentences that explain most, in their order."""
    whole = " ".join(paragraphs)
    if len(whole) <= _LONGEST_REASON:
        return whole
    said = _sentences(paragraphs)

    def worth(at: int) -> int:
        return (at == 0) + weight(cues_in(said[at]))

    kept: dict[int, str] = {}
    room = _LONGEST_REASON
    for at in sorted(range(len(said)), key=worth, reverse=True):
        if len(said[at]) < room or not kept:
            kept[at] = sentences.shortened(said[at], room)
            room -= len(kept[at]) + 1
    return " ".join(("" if at - 1 in kept or not at else "[…] ") + kept[at] for at in sorted(kept))
