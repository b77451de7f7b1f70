"""The grammar words and word forms of languages that put spaces between words."""

from __future__ import annotations

from functools import cache

from ...model.value import Value
from ..english import STOP_WORDS
from ..sentences import vocabulary
from ..terms import chunks, terms

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence


#: Grammar elsewhere, which a programmer may well write in English. It is no sign of a language.
_ALSO_ENGLISH = vocabulary("""
    ale ami ant bin car com come comment con dan dare dat del den des die door dove dual era est
    fare font hat hay inner jest kit ler man mas men met mir mit mod moi non nos ole pas per pod
    plus pour pro seine sem ser sin sob son sono tag tan tem ten todo todos ton tut van var ver
    war wen
""")
#: A Russian or Ukrainian noun may have a vowel in its last syllable only when it has no ending.
_FLEETING = {"ок": "к", "ек": "к", "ец": "ц", "ень": "н", "ел": "л"}


class Listed(Value):
    grammar: str  #: words that say nothing about a topic
    everyday: str  #: stems that turn up in requests on any subject
    endings: str = ""
    prefixes: str = ""
    stacked: int = 1  #: how many endings may follow one another
    shortest: int = 4  #: letters in a stem


_CYRILLIC = Listed(
    grammar="""
        а без бы был была были было быть будет будем будут в вам вас ваш ведь во вот все всё всего
        всех всегда вы где да давай давайте даже для до должен должна должно должны его ее если есть
        еще же за зачем здесь и из из-за или им именно их к как какая какие каким какими каких
        какого какое какой каком какому какую каков какова каково каковы кем ко когда кого кому
        который которая которое которые кто куда ли либо мне меня много можем может можешь можно мои
        мой моя мы на над надо нам нами нас наш наша наше нашего нашей нашем наши наших нашу не него
        нее нельзя нет ни них но ну нужен нужна нужно нужны о об он она они оно от откуда очень
        перед по под после почему при про с сам себя сейчас сколько со так также такие такое такой
        там тебе тебя тем то тогда того тоже только том тот тут ты у уже часто чего чей чем через
        что что-то чтобы эта эти этим этих это этого этой этом этот эту я
        делать делаем делает делают делается пожалуйста подскажи подскажите расскажи напомни скажи
        спасибо привет насчет
        або але би був буде було бути ви від вже де з зі і із її його коли котрий ми між навіщо
        потрібно скільки та треба хто це цей ці ця чи чому що щоб як яка яке який які яку є дякую
        защо какво кога кой колко къде ние се са това
    """,
    everyday="""
        больш быстр вопрос врем выгляд готов дальш дел день добав друг задач запуск запуст измен
        исправ использ код лучш написа напиш начн нов обнов объясн отличн ошибк покаж получ поня
        помог попроб посмотр правильн пример проблем провер продолж проект прост работ сдел сегодня
        снов созда тепер тест удал файл функц хорош хоч хот
    """,
    endings="""
        а е и о у ы ь ю я ам ами ах ев ей ем ов ом ою ею ью ья ье ьи ям ями ях ия ие ии ию ием иям
        иях иями ая ее ое ую юю яя ые ый ым ыми ых им ими их его ого ему ому ой
        ать ять еть ить ует уем уют уешь уй овать овал овали ает аем ают аешь ай яет яем яют яй ет
        ут ют ит ат ят ишь ешь ите ете ал ала али ало ил ила или ило ется ются ится ятся атся утся
        ается аются яется яются уется уются аться иться яться оваться
        і ів ові еві ою єю ії ія ію ій ати ити ує ють ють ється ться ът та те ата ето ото
    """,
    shortest=3,
)
_GREEK = Listed(
    grammar="""
        αν από αυτά αυτή αυτό για γιατί δεν είναι ένα ένας έχει έχουμε η θα και κάνουμε μας με μια
        να ο οι ποια ποιο ποιος πόσο πότε που πρέπει πως σε στα στη στην στις στο στον τα τη την
        της τι τις το τον του τους των ευχαριστώ παρακαλώ
    """,
    everyday="αρχεί δουλεύ κώδικ πρόβλημ",
    endings="α ας ε ες η ης ι ο οι ος ου ους ων εις εων ια ιου ιων τα τος των ει ουμε ουν εται",
    shortest=3,
)
_ARABIC = Listed(
    grammar="""
        أن أو أي أين إلى التي الذي على عن في كان كم كيف لا لدينا لماذا ما ماذا متى مع من نحن هذا
        هذه هل هو هي و يتم يجب يمكن شكرا
        آیا از است این با برای به چرا چطور چگونه چه چیست در را کجا کجاست کدام که کی می ها های یک
    """,
    everyday="ملف كود مشكلة",
    endings="ة ات ان ون ين ها هم نا ي های ی",
    prefixes="ال وال بال لل فال كال و ب",
    shortest=3,
)
_HEBREW = Listed(
    grammar="""
        או איזה איך איפה אם אנחנו את האם הוא היא זה יש כמה לא למה מה מי מתי עם על צריך של שלנו תודה
    """,
    everyday="קובץ קוד בעיה",
    endings="ה ת ים ות י",
    prefixes="ה ב ל ו מ וה מה",
    shortest=3,
)
_DEVANAGARI = Listed(
    grammar="""
        और कब कहाँ कहां का कि कितना कितने किस की के कैसे को कौन क्या क्यों चाहिए जाता जाती जाते था
        नहीं ने पर में यह लिए वह से हम हमारा हमारे हमें है हैं हो होता होती होते कर करता करते करना
        करें धन्यवाद
    """,
    everyday="काम कोड समस्या",
    endings="ा े ी ों ें ियों ियां",
    shortest=3,
)
#: The first and last letter of each.
ALPHABETS = (
    ("\u0370", "\u03ff", _GREEK),
    ("\u0400", "\u052f", _CYRILLIC),
    ("\u05d0", "\u05ff", _HEBREW),
    ("\u0600", "\u06ff", _ARABIC),
    ("\u0900", "\u097f", _DEVANAGARI),
)

_GERMAN = Listed(
    grammar="""
        aber alle als am an auch auf aus bei beim bin bis bitte da damit danke dann darf das dass
        dem den denn der des die dies diese diesem diesen dieser dieses doch du durch ein eine
        einem einen einer eines es fur gibt habe haben hat hier ich ihr im immer in ins ist ja
        jetzt kann kannst kein keine konnen lange machen macht man mich mir mit muss mussen nach
        nicht noch nur ob oder oft ohne schon sehr sein sich sie sind so soll sollen sollte uber um
        und uns unser unsere unserem unseren unserer viel viele vom von vor wann war warum was
        welche welchem welchen welcher welches wenn wer werden wie wieso wir wird wo wofur woher
        wohin wurde zu zum zur
    """,
    everyday="ander benutz datei fehler funktioniert geht gut mach neu nutz verwend weiter zeig",
    endings="e em en er ern es n s st t te ten et",
)
_FRENCH = Listed(
    grammar="""
        a ai au aux avec avons c ca ce ces cet cette combien comme comment d dans de des doit donc
        du elle en est et etre faire fait faut il ils j je l la le les leur lui ma mais me merci
        mes moi mon n ne nos notre nous on ont ou par pas peut peux plus pour pourquoi qu quand que
        quel quelle quelles quels qui quoi s sa sans se ses si son sont sur t tous tout tres tu un
        une vos votre vous y
    """,
    everyday="ajout bien bon corrig erreur fichier fonctionn march nouveau problem utilis",
    endings="e s x es ee ees er ez ent ons on ait",
)
_SPANISH = Listed(
    grammar="""
        a al como con cual cuales cuando cuanta cuantas cuanto cuantos de debe debemos del donde el
        ella en es esa ese eso esta estan estas este esto estos favor gracias ha hace hacemos hacer
        hay la las le lo los mas me mi muy no nos nuestra nuestras nuestro nuestros o para pero por
        porque puede puedes puedo que quien se ser si sin sobre son su sus te tenemos tiene todo
        todos tu un una unas uno unos y ya yo
    """,
    everyday="""
        agreg ahora archiv arregl bien cambi codig funcion nuev problem prueb usa usamos usar
    """,
    endings="a e o s as es os an en ar er ir amos emos imos amo emo imo ado ada ido ida",
)
_PORTUGUESE = Listed(
    grammar="""
        a ao aos as com como da das de deve devemos do dos e ela ele em essa esse esta estao este eu
        faz fazemos fazer foi ha isso isto ja mais mas me meu muito na nao nas no nos nossa nossas
        nosso nossos o obrigada obrigado onde os ou para pela pelo pode por porque quais qual quando
        quanto quantos que quem sao se sem ser seu sobre sua tem temos um uma voce
    """,
    everyday="adicion agora arquiv bem codig corrig erro funcion mud nov problem usa usamos usar",
    endings="a e o s as es os am em ar er ir ao oe oes amos emos amo emo ado ada ido ida",
)
_ITALIAN = Listed(
    grammar="""
        a abbiamo ai al alla anche c che chi ci come con cosa da dal dalla degli dei del dell della
        delle deve di dobbiamo dove e fa facciamo fare gli grazie ha i il in l la le lo ma mi ne nei
        nel nella noi non nostra nostro o per perche piu puo puoi qual quale quali quando quanti
        quanto questa questo se si sono su sul sulla un una uno viene vengono
    """,
    everyday="adesso aggiung bene cambi codic error funzion nuov problem usa usare usiamo",
    endings="a e i o he hi are ere ire ano ono iamo ato ata ati ate",
)
_DUTCH = Listed(
    grammar="""
        aan als bedankt bij dan dat de deze die dit doen door een en er hebben heeft het hoe
        hoeveel ik in is je kan kunnen maar met moet moeten naar niet nog of om ons onze ook op
        over te uit van voor waar waarom wanneer wat we welk welke wie wij word worden wordt zijn
    """,
    everyday="bestand fout gebruik goed maak nieuw werk",
    endings="e en s t",
)
_SWEDISH = Listed(
    grammar="""
        ar att av de den det detta du en ett for fran gor har hur i inte jag kan maste med nar och
        om pa ska som tack till vad var vara varfor vart vem vi vilka vilken vilket
    """,
    everyday="anvand bra fel fil funger",
    endings="a an ar arna e en er erna et n na or orna s",
)
_POLISH = Listed(
    grammar="""
        a aby ale bo byc co czy dla dlaczego do dzieki dziekuje gdzie i ile jak jaka jaki jakie
        jakiego jakiej jakim jest juz kiedy kto ktora ktore ktory ma mamy mi mozna na nam nas nasz
        nasza nasze nie o od oraz po prosze przez przy robimy sa sie ta tak te tego ten to trzeba
        tym w z za ze
    """,
    everyday="blad dobrz dodaj dzial kod napraw plik problem uzyw zmien",
    endings="a e i o u y ach ami em ia ie iu ii ej ego emu om ow owi ych ich ym im",
    shortest=3,
)
_FINNISH = Listed(
    grammar="""
        ei etta ja jos kanssa kiitos kuinka kuka kun me meidan meilla mika miksi milla milloin minne
        missa mista mita miten mihin mutta ne on onko ovat pitaa se tai tama tehdaan voi
    """,
    everyday="hyva kayt koodi tiedosto toimi virhe",
    endings="a i n t ta ja en an in on un ssa sta lla lta lle ksi na mme",
    stacked=2,
)
_TURKISH = Listed(
    grammar="""
        ama bir biz bizim bu da de daha en gibi hangi her icin ile kac kadar kim lutfen mi mu nasil
        ne neden nedir nerede nereden nereye o olan olarak su tesekkurler var ve veya ya yapilir
        yapiliyor yapiyoruz yok zaman
    """,
    everyday="calis dosya duzelt ekle hata kod kullan sorun tamam yeni",
    endings="""
        a e i u da de ta te dan den tan ten in un nin nun ni nu si su ya ye yi yu la le lar ler l
    """,
    stacked=3,
)
_INDONESIAN = Listed(
    grammar="""
        ada adalah akan apa apakah atau bagaimana berapa bisa dalam dan dari dengan di harus ini itu
        kami kapan kasih ke kenapa kita mana mengapa pada saya siapa sudah terima tidak tolong untuk
        yang
    """,
    everyday="baru buat kode masalah pakai",
    endings="nya kah",
)
LATIN = (
    _GERMAN, _FRENCH, _SPANISH, _PORTUGUESE, _ITALIAN, _DUTCH, _SWEDISH, _POLISH, _FINNISH,
    _TURKISH, _INDONESIAN,
)  # fmt: skip


class Language:
    def __init__(self, listed: Listed) -> None:
        self.everyday = frozenset(terms(listed.everyday))
        self._grammar = _folded(listed.grammar)
        self._endings = _folded(listed.endings)
        self._longest = max(map(len, self._endings), default=0)
        self._prefixes = ("", *listed.prefixes.split())
        self._stacked = listed.stacked
        self._shortest = listed.shortest

    def is_grammar(self, spelled: str) -> bool:
        is_acronym = len(spelled) > 1 and spelled.isascii() and spelled.isupper()
        return not is_acronym and spelled.strip(".").casefold() in self._grammar

    def stems(self, term: str) -> set[str]:
        """All that `term` may be without its affixes. Forms of one word have one in common."""
        found = {term.removeprefix(prefix) for prefix in self._prefixes}
        for _ in range(self._stacked):
            found |= {
                word[:-cut]
                for word in found
                for cut in range(1, self._longest + 1)
                if word[-cut:] in self._endings
            }
        found |= {term[: -len(end)] + left for end, left in _FLEETING.items() if term.endswith(end)}
        return {stem for stem in found if len(stem) >= self._shortest} | {term}

    def beginnings(self, term: str) -> set[str]:
        """Every form of `term` starts with one of these."""
        stems = self.stems(term)
        stems |= {s[:-1] + end for s in stems for end, left in _FLEETING.items() if s[-1] == left}
        roots = (stem for stem in stems if not stem.startswith(tuple(stems - {stem})))
        return {prefix + root for root in roots for prefix in self._prefixes}

    def forms(self, term: str, among: Sequence[str]) -> list[str]:
        stems = self.stems(term)
        return [o for o in among if o not in self._grammar and not stems.isdisjoint(self.stems(o))]


def by_letter(letter: str) -> Language | None:
    """The language, or the family of them, that an alphabet is read as."""
    for first, last, listed in ALPHABETS:
        if first <= letter <= last:
            return _language(listed)
    return None


def in_latin_letters(said: Sequence[str]) -> Language | None:
    """The language whose grammar these words show more of than they do of English."""
    plain = {word.strip(".").lower() for word in said if word.isascii() and not word.isupper()}
    english = plain & STOP_WORDS
    best, lead = None, 0
    for listed in LATIN if plain - english else ():
        shared = plain.intersection(listed.grammar.split())
        signs = shared - english - _ALSO_ENGLISH
        is_told = len(signs) > 1 or any(len(sign) > 2 for sign in signs)
        if is_told and (ahead := len(signs) + len(shared) - 2 * len(english - shared)) > lead:
            best, lead = listed, ahead
    return _language(best) if best else None


@cache
def _language(listed: Listed) -> Language:
    return Language(listed)


def _folded(text: str) -> frozenset[str]:
    return frozenset(chunks(text.casefold()))
