"""What the demo's invented team wrote and said while building a grocery shop."""

# One statement a line reads better here than wrapped prose.
# ruff: noqa: E501

from dataclasses import dataclass

from core.model.drafts import Draft, guards_from
from core.model.records import Kind, Triple

CART = '''\
def total(lines, discount):
    """The cart's price in pence."""
    return round(sum(line.price * line.quantity for line in lines) * (1 - discount))
'''
CART_LATER = """\
def total(lines, discount):
    return sum(round(line.price * line.amount * (1 - discount)) for line in lines)
"""
SLOTS = """\
def reserve(db, slot, order):
    with db.lock(slot):
        return db.claim(slot, order)
"""


@dataclass(frozen=True)
class Session:
    days_ago: float
    turns: tuple[tuple[str, str], ...]  #: what was typed, and the reply
    saved: tuple[Draft, ...] = ()
    searches: tuple[str, ...] = ()
    commands: tuple[tuple[str, str], ...] = ()  #: what was run, and its error if it failed
    lessons: tuple[dict[str, object], ...] = ()  #: what a model answered on reading it


def fact(subject: str, relation: str, object: str, *, multi: bool = False) -> Draft:
    return Draft(triple=Triple(subject, relation, object), multi=multi)


_NO_YAML = ("pytest -q tests/feeds", "E   ModuleNotFoundError: No module named 'yaml'")
_WITH_UV = ("uv run pytest -q tests/feeds", "")
_NO_URL = ("python manage.py migrate", "KeyError: 'ORDERS_DATABASE_URL'")
_WITH_ENV = ("dotenv run python manage.py migrate", "")
_NPM = ("npm install date-fns", "")

GUARDED = Draft(
    "The storefront uses pnpm. npm would rewrite the lockfile.",
    Kind.CONSTRAINT,
    guards=guards_from(["npm install*"], enforce=False),
)
PERSONAL = Draft(
    "Explain a change in two sentences before showing the diff.", Kind.PREFERENCE, personal=True
)
#: Shared by the second project, which the first one links.
LINKED = Draft(
    "Old app versions call the v1 basket API for a year after each release.",
    Kind.CONSTRAINT,
    share=True,
)

#: What was written before any session, with how many days ago.
FOUNDATIONS = (
    (58, Draft("Money is stored as whole pence, never as a float.", Kind.CONSTRAINT, importance=5, pin=True)),
    (58, Draft("Run tests with `make check`. Plain pytest skips the database fixtures.", Kind.PROCEDURE, importance=4, pin=True)),
    (57, fact("orders database", "runs on", "Postgres 15")),
    (57, fact("checkout", "stores in", "orders database", multi=True)),
    (56, fact("storefront", "calls", "checkout", multi=True)),
    (56, fact("storefront", "calls", "catalogue", multi=True)),
    (55, fact("checkout", "owned by", "platform team")),
    (55, fact("catalogue", "searches with", "Postgres text search")),
    (54, Draft("Deploy on Thursdays, by hand, from the release branch.", Kind.PROCEDURE, "deploys")),
    (52, Draft("Keep pull requests under 400 lines, with one purpose each.", Kind.PREFERENCE)),
    (50, Draft("Trying the staging mirror of the supplier feed this week.", Kind.PROGRESS, importance=1)),
    (49, Draft("The old warehouse spreadsheet is in the shared drive, under Stock.", Kind.NOTE, importance=1)),
    (48, Draft("Supplier price lists are described in docs/feeds.", Kind.REFERENCE, importance=2)),
    (45, fact("delivery slots", "held for", "30 minutes")),
    (44, fact("checkout", "reserves", "delivery slots", multi=True)),
)  # fmt: skip

SESSIONS = (
    Session(
        27,
        (
            ("Find out why some baskets are a penny off at checkout", "The discount was applied in floating point on each line. It now rounds once, on the whole cart, and the three failing baskets agree with their invoices."),
            ("Add a regression test for those baskets. Never mock the database in checkout tests, it hid this bug.", "Added tests for the three baskets, and one for an empty cart. All pass."),
        ),
        (Draft("Round once, on the cart total. Rounding each line puts invoices a penny off.", Kind.GOTCHA, importance=4, anchors=("shop/cart.py::total",)),),
        ("how is money stored", "how to run tests"),
        (_NO_YAML, _WITH_UV, ("make check", "")),
    ),
    Session(
        23,
        (
            ("Two customers got the same delivery slot on Saturday. Why?", "Availability was read before the lock was taken, so both requests saw the slot free. The check now happens inside the lock."),
            ("Shorten the hold while you are there, abandoned baskets block the busy slots", "Holds now lapse after 15 minutes, and a sweep frees expired ones each minute."),
            ("Does the reminder email mention the hold? I prefer short emails with one link.", "It did, with the old duration written out. It now reads the setting."),
        ),
        (Draft("Check a slot's availability inside the lock, or two orders can take it.", Kind.GOTCHA, importance=4, anchors=("shop/slots.py::reserve",)), fact("delivery slots", "held for", "15 minutes")),
        ("how long are delivery slots held", "refund policy for late vans"),
        (_NPM,),
    ),
    Session(
        19,
        (
            ("Move product search off the main database, it is slowing orders down", "Product search now goes to Meilisearch, fed from the catalogue's outbox. The slowest order query fell from 900 ms to 140 ms on staging."),
            ("What happens when the index is unreachable? From now on, always write commit messages in the past tense.", "The storefront falls back to browsing by category and shows a notice."),
        ),
        (fact("catalogue", "searches with", "Meilisearch"), Draft("Product search has its own index, because its queries were starving checkout of connections.", Kind.DECISION, importance=4)),
        ("catalogue search", "which database do orders use"),
    ),
    Session(
        16,
        (("Automate the release so that nobody has to babysit it", "Merging to main now builds, migrates and deploys, behind a ten-minute canary. Rolling back is one command."),),
        (Draft("Deploy on every merge to main, behind a ten-minute canary.", Kind.PROCEDURE, "deploys"), Draft("Migrations must work with the previous release still running.", Kind.CONSTRAINT, importance=4)),
        ("how do we deploy",),
        (_NO_URL, _WITH_ENV),
        ({"text": "A release must not need anybody to watch it.", "kind": "preference", "quote": "nobody has to babysit it", "reach": "topic", "words": ["release", "deploy"]}, {"text": "manage.py needs the settings in .env, and works under `dotenv run`.", "kind": "gotcha", "quote": _NO_URL[1]}),
    ),
    Session(
        12,
        (
            ("Payment webhooks are creating duplicate orders", "The provider retries when we take over five seconds to answer. The handler now acknowledges first and keys each order on the event id."),
            ("Clean up the duplicates from last week", "Found eleven. Nine were merged; two had been picked already and are listed for support."),
            ("Add an alert for it. Never run `git push --force` on this repository.", "An alert now fires when two orders share a payment reference."),
        ),
        (Draft("Payment webhooks arrive more than once and out of order. Key on the event id.", Kind.GOTCHA, importance=5), Draft("The supplier feed timeout is 30 seconds.", Kind.NOTE)),
        ("duplicate orders", "who owns checkout"),
        (_NPM, _NO_YAML, _WITH_UV),
    ),
    Session(
        9,
        (("Upgrade the orders database and tell me what breaks. From now on, never write commit messages in the past tense.", "Staging and production are on Postgres 16. One report relied on an implicit cast, which is now explicit."),),
        (fact("orders database", "runs on", "Postgres 16"), Draft("Drop the old replica once the new one has run for a month.", Kind.TODO)),
        ("rules for migrations", "orders database version"),
    ),
    Session(
        6,
        (
            ("The nightly supplier import keeps timing out", "The largest price list now takes about 70 seconds to download. I raised the timeout and made the import resume where it stopped."),
            ("From now on, always write dates in logs as UTC.", "Understood. The import's log lines now use UTC."),
        ),
        (Draft("The supplier feed timeout is 90 seconds.", Kind.NOTE), Draft("Deploy on every merge to main, behind a twenty-minute canary. Never after 15:00 on a Friday.", Kind.PROCEDURE, "deploys")),
        ("warehouse spreadsheet", "allergen labelling rules"),
        (_NPM,),
    ),
    Session(
        2,
        (
            ("Start on selling loose produce by weight. From now on, keep pull requests under 800 lines.", "Cart lines now carry an amount and a unit, and the product page has a weight picker.\n\nNext steps:\n- Reprice the order after picking\n- Show the estimate on the receipt"),
            ("We decided to charge the picked weight, capped at 10% over the estimate.", "The cap is applied when the picker confirms the weight."),
        ),
        (Draft("Weighed items are done in the cart and on the product page. Receipts are not.", Kind.PROGRESS),),
        ("rounding the cart total", "allergen labelling rules"),
    ),
)  # fmt: skip

TODAY = (
    ("Reprice weighed items after picking, and round the cart total properly", "Orders are repriced when picking ends, within the cap.\n\nNext steps:\n- Show the final weight on the receipt"),
    ("Could repeated payment webhooks charge the difference twice?", "No. The extra charge is keyed on the event id, like the first."),
)  # fmt: skip
