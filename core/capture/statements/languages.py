"""What gives a sentence its cues in languages other than English. These are dictionary words.

Each cue has whole words or phrases, and then pieces to look for inside a word, for scripts that
join words or put no space between them. Accents are folded away first.
"""

from __future__ import annotations

#: Spanish, Portuguese, French, German, Italian, Dutch, Polish, Turkish, Russian, Persian, Arabic.
WORDS = {
    "always": (
        "siempre|nunca|jamas|sempre|toujours|jamais|immer|niemals|nie wieder|altijd|nooit|zawsze"
        "|nigdy|daima|her zaman|asla|всегда|никогда|همیشه|هرگز|هیچوقت|هیچ وقت|دائما|ابدا"
        "|cada vez que|toda vez que|chaque fois|jedes mal|ogni volta|каждый раз|هر بار"
    ),
    "wish": (
        "prefiero|prefiro|je prefere|ich bevorzuge|lieber|preferisco|liever|wole|tercih"
        "|предпочитаю|ترجیح|دوست دارم|افضل"
    ),
    "ban": (
        "no uses|no utilices|no hagas|no toques|evita|nao use|nao utilize|nao faca|nao precisa"
        "|evite|nutilise pas|nutilisez pas|ne pas|evitez|verwende kein|verwende keine|benutze kein"
        "|benutze keine|bitte kein|bitte keine|bitte nicht|vermeide|non usare|gebruik geen"
        "|nie uzywaj|kullanma|не используи|не надо|не нужно|нельзя|نکن|نکنید|نکنیم|نباید"
        "|لازم نیست|نیازی نیست|لا تستخدم"
    ),
    "choose": (
        "usa|usar|utiliza|utilize|utilise|utilisez|verwende|benutze|nutze|gebruik|uzywaj|kullan"
        "|используи|استفاده کن|استخدم|responde en|responda em|reponds en|antworte auf|отвечаи"
    ),
    "habit": (
        "usamos|utilizamos|nous utilisons|on utilise|wir verwenden|wir benutzen|wir nutzen|usiamo"
        "|we gebruiken|uzywamy|kullaniyoruz|мы используем|استفاده میکنم|استفاده میکنیم|نستخدم"
        "|decidimos|nous avons decide|abbiamo deciso|мы решили|انتخاب میکنم"
    ),
    "norm": (
        "debe|deben|deve|devem|doit|doivent|muss|mussen|soll|sollen|devono|moet|moeten|musi"
        "|должен|должны|باید|يجب"
    ),
    "memo": (
        "recuerda|lembre|lembre-se|rappelle-toi|noublie pas|merk dir|denk daran|ricorda|onthoud"
        "|pamietaj|unutma|запомни|помни|یادت باشه|فراموش نکن|قانون|regla|regra|regle|regel|правило"
        "|ya te dije|ja te disse|ja falei|je tai deja dit|schon gesagt|я же говорил"
    ),
    "contrast": "en vez de|en lugar de|em vez de|au lieu de|statt|anstatt|invece di|вместо|به جای",
    "conduct": "antes de|avant de|bevor du|prima di|voordat je|zanim|перед тем|قبل از",
    "fault": (
        "erro|erreur|fehler|errore|falla|falhou|no funciona|nao funciona|ne marche pas|ошибка"
        "|не работает|خطا|اشکال|مشکل|ارور"
    ),
    "question": "por que|pq|pourquoi|warum|wieso|perche|почему|چرا|آیا|چگونه|چه جوری|چطور",
}
#: Chinese, Japanese and Korean.
PIECES = {
    "always": (
        "总是",
        "始终",
        "永远",
        "每次",
        "一律",
        "以后",
        "常に",
        "必ず",
        "いつも",
        "毎回",
        "항상",
    ),
    "wish": ("我喜欢", "我希望", "偏好", "好み", "선호"),
    "ban": (
        "不要",
        "禁止",
        "别用",
        "不用",
        "不能",
        "不需要",
        "ないで",
        "使わない",
        "하지 마",
        "금지",
    ),
    "choose": ("使用", "请用", "统一", "回答", "回复", "を使って", "で答えて", "사용해"),
    "habit": ("我们用", "我们使用", "决定", "を使っています", "ことにしました", "사용합니다"),
    "norm": ("必须", "应该", "务必", "べき", "なければ", "해야"),
    "memo": ("记住", "别忘", "说过", "规则", "覚えて", "忘れないで", "ルール", "기억해"),
    "fault": ("报错", "错误", "问题", "失败", "修复", "エラー", "오류"),
    "question": ("为什么", "怎么", "什么", "是不是", "有没有", "吗", "ですか", "ますか"),
}
