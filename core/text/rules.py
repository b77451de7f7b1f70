"""What the wording of a prompt shows by itself, with no model to read it. Pure.

Wording cannot tell most lasting rules from orders for the moment, so `plain_rules` takes only a
sentence that says outright that it lasts, and that is clear without the conversation. The looser
tests here decide nothing that a later session is told.
"""

from __future__ import annotations

from functools import lru_cache

from . import english, sentences
from .clarity import Phrases, clauses, is_clear, is_meant, is_question, without_quotations
from .sentences import vocabulary
from .typed import prose_lines

#: More rules than this in one prompt are a pasted document.
MOST = 15
#: A longer prompt is a plan or a specification, whose "never" is about the feature in hand.
_DOCUMENT = 1_500
_MOST_SENTENCES, _LONGEST = 80, 300


_FROM_NOW_ON = Phrases(
    f"{english.FROM_NOW_ON}|as a rule|as a general rule|at all times|under no circumstances"
    "|ever again|from today on"
    "|ab jetzt|ab sofort|von nun an|künftig|a partir de ahora|de ahora en adelante"
    "|a partir de agora|de agora em diante|désormais|dorénavant|à partir de maintenant|dora in poi"
    "|отныне|впредь|از این به بعد|从现在开始|从现在起|從現在開始"
    "|以后|以後|今后|今後|これからは|앞으로"
)
#: How a clause opens that states a rule, a habit, a taste or a decision.
_LASTING = Phrases(
    "always|never|dont ever|do not ever|you must always|you must never|you should always"
    "|you should never|we must always|we must never|we should always|we should never|we must not"
    "|we always|we never|we only use|we use|we dont use|we do not use|we no longer use|we now use"
    "|i prefer|i never want|i always want|i dont ever want|we prefer|we decided|weve decided"
    "|we have decided|we agreed|weve agreed|we switched|weve switched|we migrated|weve migrated"
    "|our convention is|the convention is|our policy is|the rule is|remember that|remember we"
    "|remember to always|remember to never|make sure to always|make sure you always"
    "|make sure to never|make sure you never|keep in mind that|keep in mind we"
    "|we chose|we require|we now require|we dont allow|we do not allow|i always use|i never use"
    "|siempre|nunca|sempre|niemals|никогда не|всегда|همیشه|هرگز|هیچوقت"
    "|usa siempre|uses nunca|use sempre|usa sempre|usare mai|utilise toujours|utilisez toujours"
    "|nutilise jamais|nutilisez jamais|ne jamais|toujours utiliser|verwende immer|benutze immer"
    "|nutze immer|verwende nie|benutze nie|verwende niemals|benutze niemals|используй всегда"
    "|usamos|usiamo|nous utilisons|on utilise|wir verwenden|wir benutzen|wir nutzen|мы используем"
    "|永远不要|永遠不要|请始终|始终使用|始终用|记住|記住|请记住|我们用|我们使用"
)
#: In these languages the verb comes last, and its ending shows that the sentence is an order.
_ALWAYS = Phrases("常に|必ず|絶対に|항상|절대")
_ORDERED = Phrases("ください|こと|して|使って|ないで|세요|해줘|해 줘|하지 마|해")
_LABELS = vocabulary("rule rules convention conventions policy preference preferences remember")
_ABSOLUTE = Phrases("always|never")
#: "Never seen that" and "always the same" give no order.
_NO_ORDER = vocabulary(
    "mind seen heard been had got was were did the a an same in on at when saw knew thought happy"
    " good nice again gonna before"
)
#: "In the future we will add" tells of a plan.
_SOME_DAY = Phrases("future|以后|以後|今後|앞으로")
_PLANNING = Phrases("will|well|ill|going to|want to|plan to|like to|need to|can|be|再|会|予定")
_WARNING_OFF = Phrases("dont use|do not use|stop using|not|instead of|rather than")
_PICKING = vocabulary("use using dont do stop not instead of rather than here")
_WHERE = Phrases(english.IN_THIS_PROJECT)

_INSTRUCTING = Phrases(
    "always|never|dont|do not|must|only|avoid|stop|instead|rather than|make sure|be sure|no need"
    "|without|leave|keep|prefer|should not|shouldnt|不要|别|必须|ないで|하지 마|نکن"
    "|nicht|kein|keine|nunca|no uses|não|ne pas|не"
)
_CORRECTING = Phrases(
    "always|never|i told you|ive told you|i said|how many times|you keep|last time|last week"
    "|we had this|second time|third time|yet again|once again|it again|not again|thats wrong"
    "|thats not|not what i|why did you|why are you|you didnt|you forgot|you should have"
    "|you shouldnt|you need|stop|dont use|do not|dont want|we dont|we should|should not|must"
    "|no need|avoid|make sure|be sure|ensure|be careful|i prefer|id rather|id like|remember"
    "|every time|each time|after each|whenever|supposed to|myself|manually|as much as possible"
    "|我说过|不要|不对|记住|应该|違う|ないで|何度|아니|하지 마|نکن|خودم|schon gesagt|schon wieder"
    "|wie oft|immer|ya te dije|otra vez|siempre|nunca|já falei|de novo|sempre|déjà dit"
    "|encore une fois|toujours|jamais|опять|уже говорил|всегда|никогда"
)
_DENYING = vocabulary("no nope nah wrong ugh argh nein non não нет")
_LIFTING = Phrases(
    "fine again|ok again|okay again|fine now|ok now|okay now|allowed now|allowed again|overkill"
    "|you can now|no longer applies|after all|never mind the|forget what|forget the|forget about"
    "|forget my|scrap what|scrap the|ignore what|ignore my|disregard|drop the rule|wieder ok"
)
_CHANGING = Phrases(
    f"{english.SECOND_THOUGHTS}|no longer|anymore|any more|instead of|we now|is now|are now"
    "|switch to|switched|switching to|we moved|moved to|we dropped|you can"
)
_TAKING_BACK = Phrases("scratch that|forget that|ignore that|i take that back|disregard that")
_ERRANDS = vocabulary(
    "fix add update remove delete implement create make build check look find try change rename"
    " move revert refactor run commit push open read review continue"
)
#: How an order opens that asks for a step of the usual way of working.
_ROUTINE = vocabulary(
    "commit push open create make update bump run review merge rebase add write use publish"
    " release deploy clean ask test do take go git follow read check explain"
)
#: These answer the agent, or hold it back in one task, however often they are said.
_OF_THE_MOMENT = Phrases(
    "yes|yeah|anything|any changes|make changes|any files|any code|edit files"
    "|modify files|write code|dont implement|do not implement|without changing|without editing"
    "|keep going|keep working|stop the|read-only|read only|only answer|only explain|only plan"
)
_ASKING_FOR = Phrases("can you|could you|can we")


def said_in(typed: str) -> list[str]:
    """The sentences that the person wrote themselves, word for word."""
    return [said for line in own_lines(typed) for said in _sentences(line)][:_MOST_SENTENCES]


def cut_down(typed: str, limit: int) -> str:
    """A long prompt's two ends, and then what the person may have taught between them."""
    if len(typed) <= limit:
        return typed
    ends, room, kept = sentences.ends_of(typed, limit), limit // 4, []
    for said in (said for line in own_lines(typed) for said in _sentences(line)):
        if said not in ends and len(said) < room and (rule_in(said) or may_teach(said)):
            room -= len(said) + 1
            kept.append(said)
    return "\n".join([ends, *kept])


def plain_rules(typed: str) -> list[str]:
    """Each as it stands in `typed`."""
    found: list[str] = []
    is_announced = False
    for line in own_lines(typed)[:_MOST_SENTENCES]:
        said = _sentences(line)
        if is_announced and sentences.list_item(line):
            found += filter(is_clear, said[:1])
            continue
        is_announced = bool(said) and _announces_rules(said[-1])
        for sentence in said[: -1 if is_announced else _MOST_SENTENCES]:
            rule = rule_in(sentence)
            if rule and (len(typed) <= _DOCUMENT or _FROM_NOW_ON.within(sentences.words(rule))):
                found.append(rule)
    return found if len(found) <= MOST else []


@lru_cache(maxsize=256)  # a prompt's hook and then the worker ask of each sentence several times
def rule_in(sentence: str) -> str | None:
    """The sentence if it is plainly a lasting rule, less any errand that the rule rides on."""
    if len(sentence) > _LONGEST:
        return None
    meant = without_quotations(sentence)
    words = sentences.words(meant)
    has_sign = "use" in words or _LASTING.within(words) or _FROM_NOW_ON.within(words)
    if sentence.isascii() and not has_sign and _LABELS.isdisjoint(words):  # as most have none
        return None
    first, *others = [each[3 * _WHERE.open(each) :] for each in clauses(meant)] or [[]]
    first = first or next(iter(others), [])
    is_labelled = ":" in meant[:24] and 0 < len(first) <= 2 and first[-1] in _LABELS
    if first[:1] in (["if"], ["when"]) and not any(map(_ABSOLUTE.open, others)):
        return None  # it describes what the program is to do
    is_scoped = _FROM_NOW_ON.close(words) or any(map(_FROM_NOW_ON.open, (first, *others)))
    if (
        is_labelled
        or (is_scoped and not (_SOME_DAY.within(words) and _PLANNING.within(words)))
        or _lasts(first)
        or (_ALWAYS.within(words) and _ORDERED.close(words))
        or _picks_a_tool([word for clause in (first, *others) for word in clause])
    ):
        return sentence if is_clear(sentence) else None
    for joint in (", and ", ", but ", "; ", ", also ", " and ", " but ", " - ", ", "):
        before, found, rest = sentence.partition(joint)
        if found and before.count('"') % 2 == before.count("`") % 2 == 0 and rule_in(rest) == rest:
            is_errand = first[0] in _ERRANDS if first else False
            return rest if is_errand else sentence if is_clear(sentence) else None
    return None


def instructs(sentence: str) -> bool:
    """Whether it says how the work is to be done, if only for this task."""
    words = sentences.words(sentence)
    is_order = _INSTRUCTING.within(words) or rule_in(sentence) is not None
    return is_order and len(sentence) <= _LONGEST and not is_question(sentence)


def instructions_in(typed: str) -> list[str]:
    """Those of a plan or a specification are too many to say again."""
    said = said_in(typed) if len(typed) <= _DOCUMENT else []
    return [sentence for sentence in said if instructs(sentence) or lifts(sentence)]


def may_teach(typed: str) -> bool:
    """Whether a prompt sounds like a correction or a rule, and so deserves a reader's look."""
    return corrects(typed) or bool(plain_rules(typed))


def corrects(typed: str) -> bool:
    """Whether a prompt sounds like a correction."""
    said = [sentences.words(without_quotations(each)) for each in said_in(typed[:_DOCUMENT])]
    denies = sum(map(len, said)) > 2 and not _DENYING.isdisjoint(said[0][:1])
    grumbles = any(each[:1] == ["again"] or _CORRECTING.within(each) for each in said)
    return denies or grumbles


def orders_in(typed: str) -> list[str]:
    """The instructions and routine orders that would mean the same in another session."""
    found = []
    for sentence in said_in(typed) if len(typed) <= _DOCUMENT else ():
        if _OF_THE_MOMENT.within(sentences.words(sentence)):
            continue
        words = [word for clause in clauses(sentence) for word in clause]
        words = words[2:] if _ASKING_FOR.open(words) else words[words[:1] == ["lets"] :]
        is_routine = not _ROUTINE.isdisjoint(words[:1]) and is_clear(" ".join(words))
        is_prose = sentence[0].isalpha() and not any(sign in sentence for sign in ":={|[")
        if is_prose and (is_routine or (instructs(sentence) and is_clear(sentence))):
            found.append(sentence)
    return found


def changes_mind(sentence: str) -> bool:
    """Whether it sounds as if something that was said before no longer holds."""
    words = sentences.words(sentence)
    is_curt = words[-1:] == ["now"] or words[:1] in (["no"], ["stop"])
    changes = is_curt or _CHANGING.within(words) or lifts(sentence)
    return changes and len(sentence) <= _LONGEST and is_meant(sentence)


def lifts(sentence: str) -> bool:
    """Whether it ends a rule, and puts none in its place."""
    words = sentences.words(sentence)
    return _LIFTING.within(words) and "dont" not in words


def takes_back(typed: str) -> bool:
    """Whether it opens by withdrawing the prompt before it."""
    return _TAKING_BACK.open(next(iter(clauses(typed[:60].replace(".", ","))), []))


def own_lines(typed: str) -> list[str]:
    """Quotation marks round a whole prompt set it apart from nothing."""
    is_wrapped = typed[:1] == typed[-1:] == '"' and typed.count('"') == 2
    return list(prose_lines(typed[1:-1] if is_wrapped else typed))


@lru_cache(maxsize=32)
def _sentences(line: str) -> tuple[str, ...]:
    return tuple(sentences.sentences(sentences.list_item(line) or line))


def _announces_rules(lead_in: str) -> bool:
    words = sentences.words(lead_in)
    names_rules = not _LABELS.isdisjoint(words) or _FROM_NOW_ON.within(words)
    return lead_in.endswith(":") and len(words) <= 8 and names_rules and is_meant(lead_in)


def _lasts(clause: list[str]) -> bool:
    if not _LASTING.open(clause):
        return False
    if _ABSOLUTE.open(clause):
        verb = "".join(clause[1:2])
        is_bent = verb.endswith(("ed", "ing", "s")) and not verb.endswith(("eed", "ss", "embed"))
        return bool(verb) and verb not in _NO_ORDER and not is_bent
    return clause[1:3] not in (["prefer", "the"], ["prefer", "your"])


def _picks_a_tool(words: list[str]) -> bool:
    """As in "use pnpm, not npm". A project makes such a choice once."""
    if len(words) > 9 or "use" not in words or not _WARNING_OFF.within(words):
        return False
    from .likeness.lexicon import TOOLS

    named = {word for word in words if word in TOOLS}
    is_bare = _PICKING.issuperset(set(words) - named)
    return is_bare and len(named) > len({TOOLS[word] for word in named})
