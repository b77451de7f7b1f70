"""What the status of an ADR means, however it is worded. Pure."""

from __future__ import annotations

import re

from ....model.records import Status

SUPERSEDED_BY = (
    r"(?:super[sc]eded|replaced|obsoleted)[ _-](?:by|with)|ersetzt durch|abgelöst durch"
    r"|(?:reemplazad|sustituid|substitu[ií]d|superad)[oa] (?:por|pel[oa])|remplacée? par"
    r"|sostituit[oa] da|vervangen door|замен[её]н[оа]?(?: на)?"
)
SUPERSEDES = (
    r"super[sc]edes|replaces|ersetzt(?! durch)|reemplaza a|sustituye a|substitui\b|remplace\b"
    r"|sostituisce|vervangt|заменяет"
)

# Tried in this order, so that "not yet accepted" and "採用見送り" are not read by a part.
_WORDS = {
    Status.PROPOSED: r"""
        propos(?:ed|al|ing) | drafte?d? | pending | open | new | idea | wip | rfc | tbd | undecided
        | (?:in|under|for|needs|ready_for)_(?:review|discussion|consideration|evaluation)
        | (?:work_)?in_progress | review(?:ing)? | awaiting | deferred | postponed | on_hold
        | parked | not_yet_(?:accepted|approved|decided) | submitted | candidate | vorgeschlagen
        | vorschlag | entwurf | offen | propuest[oa] | borrador | pendiente | propost[oa]
        | rascunho | proposée? | brouillon | en_cours | bozza | voorgesteld | предложен[оа]?
        | черновик | на_рассмотрении | 提案(?:中|済み?)? | 検討中 | レビュー中 | 草案 | 下書き
        | ドラフト | 保留中? | 未承認 | 承認待ち | 已?提议中? | 提議 | 草稿
        | 待(?:定|评审|审核|批准) | 讨论中 | 제안(?:됨|_?중)? | 초안 | 검토_?중 | 보류 | 승인_?대기
    """,
    Status.REJECTED: r"""
        rejected | withdrawn | declined | denied | refused | abandoned | cancell?ed | dropped
        | discarded | dismissed | won['’]?t_(?:do|fix|implement)
        | (?:not|never)_(?:accepted|approved|adopted|pursued) | abgelehnt | verworfen
        | zurückgezogen | rechazad[oa] | descartad[oa] | rejeitad[oa] | recusad[oa] | rejetée?
        | refusée? | abandonnée? | rifiutat[oa] | respint[oa] | afgewezen | odrzucon[aey]
        | отклон[её]н[оа]? | отвергнут[оа]? | не_принят[оа]? | відхилено | 却下(?:済み?)? | 棄却
        | 否決 | 不採用 | 不承認 | (?:採用)?見送り | 取り?下げ | 撤回 | 已?拒[绝絕] | 已?否决
        | 已?驳回 | [未不]采纳 | 거부됨? | 거절됨? | 기각됨? | 반려됨? | 철회됨?
    """,
    Status.SUPERSEDED: rf"""
        super[sc]eded | replaced | {SUPERSEDED_BY.replace(" ", "_").replace("[__-]", "_")}
        | abgelöst | ersetzt(?!_adr|_\d) | (?:reemplazad|sustituid|substitu[ií]d|superad)[oa]
        | remplacée | remplacé | sostituit[oa] | vervangen | zastąpion[aey] | замінено
        | 置き?換え?(?:済み?|られ\w*)? | 已?被?(?:取代|替代|替换) | 대체됨?
    """,
    Status.DONE: r"""
        deprecated | obsoleted? | retired | outdated | archived | reverted | reversed | revoked
        | rescinded | expired | inactive | historical | suspended | removed | no_longer | veraltet
        | überholt | obsolet[oa]? | obsolète | dépréciée? | deprecad[oa] | deprecat[oa]
        | descontinuad[oa] | verouderd | устарел[оа]? | отмен[её]н[оа]? | застаріло
        | 廃止(?:済み?)? | 非推奨 | 廃案 | 破棄 | 已?(?:废弃|弃用|废止|过时|廢棄|棄用) | 폐기됨?
        | 폐지됨?
    """,
    Status.CURRENT: r"""
        accepted | approved | adopted | agreed | decided | ratified | active | implemented | final
        | finali[sz]ed | done | completed? | current | confirmed | in_(?:effect|force|use)
        | amended | shipped | (?:partially|partly)_(?:super[sc]eded|replaced|implemented)
        | akzeptiert | angenommen | beschlossen | entschieden | umgesetzt | aceptad[oa]
        | aprobad[oa] | aceit[oae] | aprovad[oa] | implementad[oa] | vigente | acceptée?
        | approuvée? | adoptée? | validée? | accettat[oa] | approvat[oa] | geaccepteerd | aanvaard
        | zaakceptowan[aey] | przyjęt[aey] | принят[оа]? | утвержд[её]н[оа]? | одобрен[оа]?
        | реализован[оа]? | прийнято
        | (?:承認|採用|採択|受理|決定|確定|合意|実装)(?:済み?|された|されました)? | 有効
        | 已?(?:接受|采纳|採納|采用|批准|通过|确认|决定|实施|实现|生效)
        | (?:승인|채택|수락|확정)(?:됨|_?완료)?
    """,
}
_KNOWN = {
    status: re.compile(rf"(?:{words.replace('_', '[ _-]')})(?![^\W\d_])", re.VERBOSE)
    for status, words in _WORDS.items()
}
#: Where the verb follows the record that it names.
_REPLACED_BY_IT = re.compile(
    r"^[^を]*(?:によ(?:り|って)|[にで]) ?置き?換|被.{0,200}(?:取代|替代)|로 대체(?![한함합했])"
)
_BY_NOTHING = re.compile(r"(?::|\bby)[\W_]*(?:none|nothing|no|n/a|tbd)?[\W_]*$")
_IN_PART = re.compile(r"\bpart(?:ial|ly)|\bin parts?\b|部分|一部|частично|teilweise|parcial|일부")
_LINK_ONLY = re.compile(rf"(?:{SUPERSEDES}|amends|extends|see|relate[sd])\b")
_LEAD_IN = re.compile(r"[\W\d_]*(?:(?:but|and|later|now|then|since|fully|status) *:? +)*")
#: What may follow a status on a line of its own, as opposed to "Open questions remain".
_THEN = re.compile(r"[*_`]*(?:$| *[^\w\s]| +(?:\d|(?:by|on|in|as|at|since|with|adr)\b))")
_CLAUSE = re.compile(r"[,;.(（、，—–|/→]| - |-+>|=>")
_BOX = re.compile(r"^[\s>]*(?:[-*+] +)?(?:\[([ xX✓✔])\]|([☐☑☒]))", re.MULTILINE)
_DAY = re.compile(r"\d{4}-\d\d-\d\d")
_WITHDRAWN = (Status.REJECTED, Status.SUPERSEDED, Status.DONE)
_LONGEST_LINE = 1_000


def stated(text: str) -> list[str]:
    """The lines of a status that apply: not struck out, and in a checklist, ticked."""
    text = re.sub(r"~~[^~]*~~|<(del|s|strike)>[^<]*</\1>|<!--[^<>]*-->", "", text)
    text = re.sub(r"(?<=\S) +(?=\[[ xX]\] )", "\n", text)
    lines = [line[:_LONGEST_LINE].strip() for line in text.split("\n") if line.strip()]
    boxes = [_BOX.match(line) for line in lines]
    if not any(boxes):
        return lines
    marked = zip(lines, boxes, strict=True)
    ticked = [
        line[box.end() :] for line, box in marked if box and box[box.lastindex or 0] not in " ☐"
    ]
    others = [line for line, box in zip(lines, boxes, strict=True) if not box]
    return ticked + others or ["nothing is ticked"]


def meaning(lines: list[str]) -> Status | None:
    """None if they are not understood. A history has one status to a line, the latest last."""
    said = [line.casefold() for line in lines]
    found = [(line, status) for n, line in enumerate(said) if (status := _of_line(line, not n))]
    if not found:
        return None
    days = [day[0] for line, _ in found if (day := _DAY.search(line))]
    if len(days) == len(found):
        latest = max(zip(days, range(len(days)), strict=True))
        return None if _is_overtaken(said, latest[0]) else found[latest[1]][1]
    statuses = [status for _, status in found]
    if len(set(statuses)) > 3:
        return None  # the template's list of choices
    # With no dates to tell the order, nothing brings back what was withdrawn.
    return next((s for s in reversed(statuses) if s in _WITHDRAWN), statuses[-1])


def standing_alone(line: str) -> Status | None:
    """The status that a line with no label is, such as "**Superseded** by ADR 7"."""
    return _of_line(line[:_LONGEST_LINE].casefold(), False)


def names_only_links(lines: list[str]) -> bool:
    return all(_LINK_ONLY.match(_without_lead_in(line.casefold())) for line in lines)


def _of_line(line: str, is_first: bool) -> Status | None:
    line = re.sub(r"<[^<>]*>|^[\W_]*:\w+:", " ", line)
    if not is_first and _BY_NOTHING.search(line):
        return None
    if _REPLACED_BY_IT.search(line):
        return Status.CURRENT if _IN_PART.search(line) else Status.SUPERSEDED
    first, *others = (
        _opening(clause, alone=bool(n) or not is_first)
        for n, clause in enumerate(_CLAUSE.split(_without_lead_in(line)))
    )
    later = [status for status in others if status]
    if first and later and re.search("→|->|=>", line):
        return later[-1]
    if len({first, *later}) > 2 or (
        first and set(later) - {first} and re.search(r"\w ?[|/]", line)
    ):
        return _chosen(line) if _is_a_choice(line) else first
    if first is Status.SUPERSEDED and _IN_PART.search(line):
        return Status.CURRENT
    if first is Status.CURRENT and not _IN_PART.search(line):
        return next((status for status in later if status in _WITHDRAWN), first)
    return first


def _is_a_choice(line: str) -> bool:
    """Whether it is a template's "proposed | accepted | rejected"."""
    return all(_opening(each, alone=False) for each in re.split("[|/,]", line.strip("| "))[:2])


def _chosen(line: str) -> Status | None:
    bold = re.findall(r"\*\*([^*]+)\*\*", line)
    return _opening(bold[0], alone=False) if len(bold) == 1 else None


def _opening(clause: str, *, alone: bool) -> Status | None:
    clause = _without_lead_in(clause).rstrip()
    for status, words in _KNOWN.items():
        if (word := words.match(clause)) and (not alone or _THEN.match(clause, word.end())):
            return status
    return None


def _without_lead_in(text: str) -> str:
    return _LEAD_IN.sub("", text, count=1)


def _is_overtaken(said: list[str], day: str) -> bool:
    """Whether a later entry of a history is one word that is not understood."""
    return any(
        later[0] > day and _without_lead_in(line).strip("|*. ").isalpha()
        for line in said
        if (later := _DAY.search(line)) and not re.search("updated|revised|clarified", line)
    )
