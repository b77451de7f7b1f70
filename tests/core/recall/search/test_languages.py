"""Questions that are not in English, in search and on a prompt."""

import subprocess
import sys

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from core.recall.search import prompt_matches
from tests.core.share.checkouts import HOOKS_WORKSPACE
from tests.scratch import FROM_SOURCE

#: Each note, with questions that are about it and about no other.
ABOUT = {
    "배포는 매주 목요일 오전에만 진행한다": ["배포", "배포를 언제 하나요?", "배포가 언제예요"],
    "알림을 보낼 때는 사내 메신저를 사용한다": ["알림은 어떻게 보내나요?", "메신저로 뭘 하나요?"],
    "데이터베이스 백업은 새벽에 실행됩니다": ["데이터베이스백업은 언제 하나요?", "백업이 언제죠?"],
    "키는 금고에 보관합니다": ["키를 어디에 보관하나요?"],
    "Миграции запускаем только по четвергам": ["Когда мы делаем миграцию?", "что с миграциями"],
    "Очередь писем хранится в RabbitMQ": ["Где у нас очереди?", "расскажи про очередь"],
    "Список тарифов лежит в таблице plans": ["Что в списке тарифов?", "какие есть тарифы?"],
    "Резервні копії зберігаємо тиждень": ["Де резервна копія?"],
    "缓存使用 Redis，过期时间是五分钟。": ["缓存是什么？", "我们用什么做缓存？", "缓存在哪里"],
    "日志保存在对象存储里，保留三十天": ["日志在哪里？", "日志要保留多久？", "日志呢"],
    "用户头像必须小于两兆": ["用户的头像有多大？"],
    "请求超时设为三十秒": ["请求的超时是多少？"],
    "セッションの保存先は Postgres とする。": [
        "セッションはどこですか？",
        "保存先を教えてください",
    ],
    "請求書は毎月末に送付します": ["請求書はいつですか", "請求書について教えて"],
    "サーバの再起動は日曜日に行う": ["サーバーはいつ再起動しますか？"],
    "ふりがなは全角で入力する": ["ふりがなの入力は全角ですか"],
    "ฐานข้อมูลสำรองทุกคืนตอนเที่ยงคืน": ["ฐานข้อมูลอยู่ที่ไหนครับ"],
    "Die Rechnung wird am Monatsende verschickt": ["Was ist mit den Rechnungen?"],
    "Los despliegues se hacen los martes": ["¿Cuándo hacemos el despliegue?"],
    "Les sauvegardes sont chiffrées chaque nuit": ["Où est la sauvegarde ?"],
    "Faktury wysyłamy w piątek": ["Co z fakturami?"],
    "Yedekler her gece alınır": ["Yedekleri ne zaman yapıyoruz?"],
    "Τα τιμολόγια στέλνονται κάθε Παρασκευή": ["Πού είναι το τιμολόγιο;"],
    "النسخ الاحتياطي يتم كل ليلة": ["متى يتم نسخ احتياطي؟"],
    "הגיבוי רץ בכל לילה": ["מתי יש גיבויים?"],
}
CHATTY = (
    "Как это у нас работает и что мы делаем, когда всё готово, описано в вики",
    "我们的文档是什么时候写的，可以在哪里看，这个问题请问小组",
    "これはどうすればいいですかと聞かれたら、手順書を見てください。テストは動きます",
    "우리는 이것을 어떻게 하나요 같은 질문은 위키에서 확인합니다",
    "Wie wir das machen und was es ist, steht im Handbuch",
    "Lo que hacemos y cómo es está en el manual",
    "What it is and how we do it is in the handbook",
)


@pytest.fixture
def recalled(memory, load):
    load(*ABOUT, *CHATTY)
    return lambda prompt: [
        e.record.text for e in prompt_matches.PromptMatches(memory.ws, prompt).notes(set(), 3)
    ]


@pytest.mark.parametrize(("text", "asked"), [(t, q) for t, its in ABOUT.items() for q in its])
def test_a_short_question_finds_the_note_that_holds_its_noun(found, recalled, text, asked):
    assert found(asked)[:1] == [text]
    assert recalled(asked) == [text]


@pytest.mark.parametrize(
    "asked", ["배포를 언제 하나요?", "Что с миграцией?", "缓存是什么？", "請求書はいつですか"]
)
def test_grammar_around_a_noun_does_not_weaken_a_hit(load, search, asked):
    load(*ABOUT, *CHATTY)
    assert search(asked).verdict == "HIT"


@pytest.mark.parametrize(
    "asked",
    [
        "что мы делаем", "Как это у нас?", "Как у нас работает биллинг?", "我们的是什么",
        "可以在哪里", "我们的发票是什么时候写的？", "内存用什么？", "どうすればいいですか",
        "決済はどうすればいいですか", "マイグレーションはどこですか", "우리는 어떻게 하나요?",
        "결제는 어떻게 하나요?", "속도", "Wie machen wir das?", "Wie machen wir das Hosting?",
        "¿Cómo es lo que hacemos?", "how do we do it", "ทำไมอยู่ที่ไหนครับ",
    ],
)  # fmt: skip
def test_shared_grammar_alone_is_no_hit_and_recalls_nothing(search, recalled, asked):
    assert search(asked).verdict != "HIT"
    assert recalled(asked) == []


@pytest.mark.parametrize(
    "said",
    ["спасибо, всё работает", "继续看看这个问题", "テストを確認してください", "확인해주세요"],
)
def test_small_talk_recalls_nothing(recalled, said):
    assert recalled(said) == []


@pytest.mark.parametrize("asked", ["bin per host", "DI and CI", "car plus van", "die on SIGTERM"])
def test_english_that_looks_like_anothers_grammar_is_still_asked(note, found, asked):
    note(f"Remember: {asked}")
    note(asked.split()[-1])
    assert found(asked)[0] == f"Remember: {asked}"


def test_the_passage_shown_has_the_word_in_its_other_form(note, search):
    note("Вступление без особого смысла. " * 60 + "Подписки продлеваются сами.")
    assert "Подписки" in search("что с подпиской?").hits[0].passage


def test_an_english_prompt_loads_no_other_language(project, note):
    note("The cache is kept per user")
    script = """
from core.recall import moments
text = moments.prompt(ws, "Is the cache per user \\u2014 or not?", 2_000)
print(text.count("- ["), "core.text.languages" in sys.modules)
"""
    command = [sys.executable, "-c", FROM_SOURCE + HOOKS_WORKSPACE + script]
    ran = subprocess.run(command, cwd=project, capture_output=True, check=True)
    assert ran.stdout.split() == [b"1", b"False"]


@settings(max_examples=200, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.text("배포를나요이키缓存的在用はをりーッセシ々ฐานที่логиакالהwie. -_ß1\n", max_size=12))
def test_no_mix_of_scripts_makes_a_search_raise(search, recalled, text):
    assert len(recalled(text)) <= 3
    assert search(text, counts_as_use=False).verdict in ("HIT", "WEAK", "MISS")


@pytest.mark.parametrize(
    ("asked", "text"),
    [("キュー", "ドキュメントのレビュー"), ("セッション", "パーミッションは最小にする")],
)
def test_loanwords_that_share_some_letters_do_not_match(note, search, asked, text):
    note(text)
    assert search(asked).verdict == "MISS"


def test_a_note_without_spaces_is_not_taken_for_a_long_one(load, recalled):
    text = "このプロジェクトの管理画面では、担当者ごとに細かく設定できる権限を毎月見直しています"
    load(text, *(f"Filler number {number}" for number in range(100)))
    assert recalled("権限はどうなっていますか？") == [text]
