import pytest

from core.model.records import Action
from core.recall.search import prompt_matches

DATABASE = "We use PostgreSQL 15 as the main database."
WEBHOOKS = "Stripe webhooks can arrive twice, so the handler must dedupe on the event id."
CACHE = "我们的缓存使用 Redis，过期时间是五分钟。"
RAMBLE = (
    "I have been looking over what we did this week and I think it mostly hangs together. "
    "Some of the naming could be clearer, and a few screens feel cramped on a laptop. "
    "The designer wants softer colours, though nobody has picked any so far. "
) * 2


@pytest.fixture
def recalled(memory, load):
    load(DATABASE, WEBHOOKS, CACHE, "Run the tests before you say that it works, thanks.")

    def texts(prompt, exclude=()):
        return [
            e.record.text
            for e in prompt_matches.PromptMatches(memory.ws, prompt).notes(set(exclude), 3)
        ]

    return texts


@pytest.mark.parametrize(
    ("prompt", "memory_text"),
    [
        ("which database do we use?", DATABASE),
        ("add a handler for the Stripe refund webhook", WEBHOOKS),
        (f"{RAMBLE}Also, the Stripe webhook fired twice. {RAMBLE}", WEBHOOKS),
        (f"{RAMBLE * 50}Why do Stripe webhooks arrive twice?", WEBHOOKS),
        ("缓存的过期时间是多少？", CACHE),
    ],
    ids=["question", "task", "long", "pasted", "chinese"],
)
def test_a_prompt_on_a_remembered_topic_gets_that_memory_alone(recalled, prompt, memory_text):
    assert recalled(prompt) == [memory_text]


@pytest.mark.parametrize(
    "prompt",
    [
        "", "thanks, that works", "run the tests", "ok", "我们的工作完成了吗", RAMBLE * 2,
        "draw a grey stripe under the page header and make the logo larger",
    ],
    ids=lambda prompt: prompt[:20],
)  # fmt: skip
def test_small_talk_and_chance_words_get_nothing(recalled, prompt):
    assert recalled(prompt) == []


def test_only_current_deliberate_records_are_offered(memory, load, note, recalled):
    load({"text": "The kiosk reboots at noon", "kind": "episode", "session": "s"})
    memory.act(note("The kiosk reboots at dawn"), Action.FORGET)
    assert recalled("when does the kiosk reboot?") == []
    note("The kiosk reboots at dusk", key="restart")
    note("It stays on for good", key="restart")
    assert recalled("when does the kiosk reboot?") == ["It stays on for good"]


def test_asking_again_does_not_bring_the_next_best_and_nothing_counts_as_use(memory, load):
    load(*(f"The kiosk in hall {hall} reboots at midnight" for hall in "ABCDEF"))
    first = prompt_matches.PromptMatches(memory.ws, "when does the kiosk reboot?").notes(set(), 3)
    assert len(first) == 3
    held = {entry.id for entry in first}
    assert (
        prompt_matches.PromptMatches(memory.ws, "when does the kiosk reboot?").notes(held, 3) == []
    )
    assert memory.show(first[0].id).uses == 0
