"""Finding the topic words in languages that put no spaces between words.

There is no dictionary. The grammar is listed, and a pair of characters that the store holds is
likelier to lie inside a word than one that it does not.
"""

from __future__ import annotations

from functools import cache
from itertools import groupby

from ...model.value import Value
from ..sentences import vocabulary
from ..terms import MAX_TERM_LENGTH, chunks

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator, Mapping, Set


_THAI, _HIRAGANA, _KATAKANA, _HAN, _HANGUL = range(5)
_LONGEST_LISTED = 6
#: Letters, in Thai and katakana, that are too many to be in two words by chance.
_TELLING = 4
_NEVER_FIRST = "ーッンァィゥェォャュョ"
_AFTER_A_VERB = ("나요", "까요", "세요", "니까", "니다", "는지", "는데")
#: A Hangul syllable has one of 28 finals. A verb's may be none, ㄴ, ㄹ, ㅂ or ㅆ.
_FINALS, _JOINED = 28, (0, 4, 8, 17, 20)
# What a piece of Chinese characters counts for, when the best way to cut a run is chosen.
_LONE, _LONE_GRAMMAR, _WITH_GRAMMAR, _PAIR, _TRIPLE = -0.3, 0.2, 0.4, 1.0, 1.4
_PER_GRAMMAR_CHARACTER = 0.6


class Han(Value):
    """How one language uses Chinese characters."""

    grammar: frozenset[str]
    never_joined: frozenset[str]  #: of the grammar, characters that no other word is made with
    everyday: frozenset[str]
    words: frozenset[str]  #: that name a topic, although they hold a character of grammar


CHINESE = Han(
    grammar=vocabulary("""
        的 了 是 吗 嗎 呢 吧 啊 呀 嘛 我 你 您 他 她 它 们 們 这 這 那 哪 么 麼 啥 谁 誰 怎 咋
        在 有 用 会 會 要 对 對 和 与 與 或 给 給 把 被 从 從 到 能 都 也 就 还 還 个 個 些 做 不 没
        沒 很 请 請 该 該 里 裡 几 幾 多 为 為 得 地 着 过 過 让 讓 再 又 才 只 去 来 來 上 下 中 好
        什么 什麼 怎么 怎麼 怎样 怎樣 如何 为何 為何 多少 多久 多长 多長 多大 何时 何時 时候 時候
        是否 可以 可能 应该 應該 需要 必须 必須 一下 一个 一個 一些 一次 已经 已經 现在 現在 目前
        因为 因為 所以 但是 如果 然后 然後 以及 关于 關於 进行 進行 使用 一般 通常 到底 请问 請問
        告诉 告訴 知道 帮我 幫我 谢谢 謝謝 你好 东西 東西 事情 这样 這樣 那样 之前 之后 之後 以后
        哪儿 这儿 怎么样 怎麼樣 怎么办 怎麼辦 多长时间 多長時間 不行 觉得 覺得
        并 並 而 及 之 其 于 於 将 將 还是 還是 或者 而且 其中 比较 非常 是不是 有没有
    """),
    never_joined=frozenset("的了是吗嗎呢吧啊呀嘛我你您他她它们們这這那哪么麼啥谁誰怎咋"),
    everyday=vocabulary("""
        代码 代碼 文件 问题 問題 工作 完成 继续 繼續 修改 添加 增加 删除 刪除 运行 運行 测试 測試
        项目 項目 功能 方法 方式 时间 時間 今天 明天 看看 检查 檢查 更新 错误 錯誤 修复 修復 开始
        開始 处理 處理 实现 實現 结果 結果 正常 明白 解释 其他 所有 看 写 寫 改 加 说 說 放 想 一 跑
    """),
    words=vocabulary("""
        用户 用戶 用例 调用 調用 费用 費用 应用 應用 引用 禁用 启用 会话 會話 会议 會議 会员 會員
        对象 對象 对账 对接 在线 有效 到期 要求 摘要 请求 請求 申请 申請 邀请 目的 性能 上线 上線
        下线 上传 上傳 下载 下載 下单 上游 下游 上限 线上 中文 中间 中断 中心 地址 地图 地区 本地
        过期 過期 过滤 過濾 只读 来源 來源 去重 个人 行为 多语 好友
    """),
)
JAPANESE = Han(
    grammar=vocabulary(
        "何 私 僕 誰 教 願 下 方 為 事 時 的 我々 何時 何故 何処 場合 必要 出来 一体"
    ),
    never_joined=frozenset("何誰"),
    everyday=vocabulary("""
        行 書 分 今 先 中 前 後 使用 利用 方法 確認 修正
        追加 変更 削除 実行 実装 問題 作業 完了 今日 対応 説明 更新 時間 了解
    """),
    words=frozenset(),
)
#: Alone before an ending, each is a verb or an adjective that goes with any subject.
LIGHT_KANJI = frozenset("使見知思言作出入直動続進良新聞考来")
EVERYDAY_KATAKANA = vocabulary("コード ファイル テスト エラー プロジェクト チェック タスク")
#: What is left of a run of hiragana without these may be a noun.
HIRAGANA_GRAMMAR = vocabulary("""
    は が を に へ と で の も や か ね よ な だ て た う ん から まで より など って では ので
    けど です でし でしょ ます まし ましょ ません ない なかっ なく たい ある あり あっ いる い いい
    よい する し すれ され せ れ る ら ば なる なり なっ やる やり やっ でき ください ござい お ご
    これ それ あれ どれ この その あの どの ここ そこ あそこ どこ こう そう どう どちら どんな
    こんな そんな いつ なぜ なに なん だれ いくつ いくら くらい ぐらい こと もの ため とき よう
    べき つい わたし ありがと すみ わかり わかる はい いいえ もう まだ また すべて ちょっと しか
    だけ ほう おけ おく おり いけ いき みて ほしい もらえ くれ いただ そして しかし でも とても
    よろしく
    なけれ なら ちゃ じゃ っけ みたい られ させ ず つもり はず わけ いかが どっち ほど ところ
""")

KOREAN_GRAMMAR = vocabulary("""
    그 이 저 것 거 수 때 등 및 좀 더 또 안 못 잘 왜 뭐 뭘 몇 네 예 나 내 제 너 우리 저희 그것 이것
    그거 이거 이건 그건 이게 그게 여기 거기 언제 어디 어디서 누가 누구 무엇 무슨 뭔가 뭔 어느 어떤
    어떻게 어떡해 얼마 얼마나 그리고 그럼 그런데 하지만 또는 지금 항상 보통 혹시 대해 대한 위해 위한
    하 해 한 할 합 했 되 돼 된 될 됩 됐 있 없 않 아니 같 알려 주세요 줘 감사 고마워 안녕 필요
    이렇게 그렇게 이런 그런 어떻 어때 경우 정도 때문 내가 제가 네가 것이 고마워요
""")
KOREAN_EVERYDAY = vocabulary("""
    사용 쓰 써 쓴 진행 확인 수정 추가 변경 삭제 실행 작업 문제 방법 코드 파일 테스트 오류 에러 계속
    완료 오늘 시간 프로젝트 기능 설명 만들 만들어 고쳐 보여 좋 좋아 동작 작동
""")
#: Particles and verb endings that may follow a word of one syllable.
KOREAN_ENDINGS = vocabulary("""
    은 는 을 를 에 에서 에게 에는 에도 에만 에서는 에서도 에서만 으로 으로는 로는 부터 까지 마다
    보다 처럼 이나 이랑 하고 과는 와는 이란 이라는 라는 들은 들을 들이 들의 이다 이야 이에요 예요
    인가 인가요 인지 인데 입니다 입니까 이죠 나요 까요 가요 어요 아요 세요 네요 니다 니까 습니다
    습니까 는지 는데 는다 을까요 으면 어야 아야 하다 한다 하는 하기 하면 하려면 하지 하죠 하나
    하나요 하는지 하세요 하자 해요 해야 해서 해줘 해주세요 합니다 합니까 할까 할까요 했다 했어
    했어요 했나요 했습니다 되다 된다 되는 되어 되면 되나 되나요 되는지 돼요 됩니다 됩니까 됐어
    됐나요 되었나요 되었습니다
""")
#: These also end many nouns of two syllables, such as 결과 and 경로.
KOREAN_SYLLABLES = frozenset("이가의도로과와만란랑들요야죠지다고해한할된될돼")
KOREAN_NOUNS = vocabulary(
    "평가 증가 단가 국가 휴가 허가 인가 추가 원가 차이 길이 높이 깊이 나이 사이"
)

THAI_GRAMMAR = """
    เมื่อไหร่ เมื่อไร อย่างไร เท่าไหร่ เท่าไร ที่ไหน หรือเปล่า หรือไม่ ยังไง อะไร ทำไม ขอบคุณ สำหรับ
    สามารถ เกี่ยวกับ ครับ ค่ะ ไหม ไหน ใคร ของ และ หรือ ที่ การ ความ เรา คือ เป็น ได้ ต้อง ควร อยู่ ไว้
    ให้ ใช้ ไม่ แล้ว นี้ นั้น กับ จาก ด้วย ช่วย หน่อย บ้าง จะ ใน
"""


def has_kana(text: str) -> bool:
    return any(_script(char) in (_HIRAGANA, _KATAKANA) for char in set(text))


def topics(run: str, counts: Mapping[str, int], *, japanese: bool) -> Iterator[tuple[str, bool]]:
    """The words of `run` that are not grammar, and whether each is an everyday one."""
    for position, (script, chars) in enumerate(groupby(run, _script)):
        text = "".join(chars)
        if japanese and text in LIGHT_KANJI:
            continue
        if script == _HAN:
            han = JAPANESE if japanese else CHINESE
            found, everyday = _han(text, counts, han), han.everyday
        elif script == _HANGUL:
            found, everyday = _korean(text, counts), KOREAN_EVERYDAY
        elif script == _KATAKANA:
            # A longer word is spelled with or without its last long vowel: サーバー, サーバ.
            word = text.rstrip("ー") if len(text) > 3 else text
            found = _compound(word, counts, _TELLING, _TELLING)
            everyday = EVERYDAY_KATAKANA
        elif script == _HIRAGANA:
            # After another script it is an ending, unless a particle shows that a word has ended.
            found = _hiragana(text) if not position or text[0] in "のはがをに" else []
            everyday = frozenset(found)
        else:
            found, everyday = _thai(text, counts), frozenset()
        yield from ((word[:MAX_TERM_LENGTH], word in everyday) for word in found if word)


def conjugations(run: str, word: str) -> list[str]:
    """Other spellings of a Korean verb's stem, whose last syllable takes in the ending's start."""
    ending = run.removeprefix(word)
    if len(word) != 2 or _script(word[1]) != _HANGUL or not ending.startswith(_AFTER_A_VERB):
        return []
    final = (ord(word[1]) - ord("가")) % _FINALS
    return [word[0] + chr(ord(word[1]) - final + each) for each in _JOINED if final in _JOINED]


def _script(char: str) -> int:
    if char < "々":
        return _THAI  # and its neighbours, which are alphabets too
    if "ぁ" <= char <= "ヿ":
        return _HIRAGANA if char < "ァ" else _KATAKANA
    return _HANGUL if "가" <= char <= "힣" else _HAN


def _han(run: str, counts: Mapping[str, int], han: Han) -> list[str]:
    best = [(0.0, 0)]  # for each place: the worth of the best cut up to it, and its last start
    for end in range(1, len(run) + 1):
        best.append(
            max(
                (best[start][0] + worth, start)
                for start in range(max(end - 4, 0), end)
                if (worth := _worth(run[start:end], counts, han)) is not None
            )
        )
    pieces, end = [], len(run)
    while end:
        pieces.append(run[best[end][1] : end])
        end = best[end][1]
    return [piece for piece in reversed(pieces) if piece not in han.grammar]


def _worth(piece: str, counts: Mapping[str, int], han: Han) -> float | None:
    """None for what cannot be a word."""
    if len(piece) == 1:
        return _LONE_GRAMMAR if piece in han.grammar else _LONE
    if piece in han.grammar:
        return _PER_GRAMMAR_CHARACTER * len(piece)
    if piece in han.words or piece in han.everyday:
        return _PAIR + 0.1
    if len(piece) > 3 or not han.never_joined.isdisjoint(piece) or han.grammar.issuperset(piece):
        return None
    held = min(counts.get(piece[:2], 0), counts.get(piece[-2:], 0))
    if not held:
        return 0.0 if len(piece) == 2 else None
    if not han.grammar.isdisjoint(piece):
        return _WITH_GRAMMAR if len(piece) == 2 else None
    return (_PAIR if len(piece) == 2 else _TRIPLE) - 0.05 / held


def _korean(word: str, counts: Mapping[str, int]) -> list[str]:
    if word in KOREAN_GRAMMAR or word in KOREAN_ENDINGS:
        return []
    if word in KOREAN_SYLLABLES:  # the particle of a word in Latin letters
        return []
    stems = [word[:-cut] for cut in _ending_lengths(word, KOREAN_ENDINGS)]
    if word[-1] in KOREAN_SYLLABLES:
        is_subject = word[-1] in "이가" and word not in KOREAN_NOUNS and word not in counts
        if len(word) > 2 or is_subject or word[0] in "하해되돼있없않뭐":
            stems.append(word[:-1])
    if not KOREAN_GRAMMAR.isdisjoint(stems[:1]):
        return []
    stem = next((stem for stem in stems if len(stem) > 1), stems[0] if stems else word)
    return _compound(stem, counts, 2 if len(stem) <= 5 else 3, 2)


def _ending_lengths(word: str, endings: Set[str]) -> list[int]:
    """Of the endings that leave something of `word`, the longest first."""
    return [n for n in range(min(len(word) - 1, _LONGEST_LISTED), 0, -1) if word[-n:] in endings]


def _hiragana(run: str) -> list[str]:
    """What stands before the grammar that the run ends with, unless all of it is grammar."""
    starts = {len(run)}
    for end in range(len(run), 0, -1):
        if end in starts:
            near = range(max(end - _LONGEST_LISTED, 0), end)
            starts.update(start for start in near if run[start:end] in HIRAGANA_GRAMMAR)
    noun = run[: min(starts)]
    noun = noun[1:] if noun[:1] in "のを" else noun
    return [noun] if len(noun) > 1 else []


def _thai(run: str, counts: Mapping[str, int]) -> list[str]:
    for word in _thai_grammar():
        run = run.replace(word, " ")
    return [
        word
        for left in run.split()
        if left[1:]
        for word in _compound(left, counts, _TELLING, _TELLING)
    ]


@cache
def _thai_grammar() -> list[str]:
    return chunks(THAI_GRAMMAR)


def _compound(run: str, counts: Mapping[str, int], telling: int, shortest: int) -> list[str]:
    """`run` in words of at least `shortest`, cut around each `telling` stretch that is stored."""
    cuts, start = [0], 0
    for end in range(1, len(run) + 1):
        if end == len(run) or run[end - 1 : end + 1] not in counts:
            stretch = run[start:end].lstrip(_NEVER_FIRST)
            for cut in (end - len(stretch), end) if len(stretch) >= telling else ():
                if cuts[-1] + shortest <= cut <= len(run) - shortest:
                    cuts.append(cut)
            start = end
    return [run[first:last] for first, last in zip(cuts, [*cuts[1:], len(run)], strict=True)]
