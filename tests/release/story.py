"""A small project that has used every feature, for the fixtures and for the surface snapshot."""

import json
from pathlib import Path

from core.api import Memory
from core.guards import decisions, refusals
from core.health import configuring
from core.hosts.host import Payload
from core.learn.capture import Capture
from core.learn.reflection import answers, conversations, outcomes, requests
from core.model import dates
from core.model.drafts import Draft
from core.model.records import Action, Actor, Kind, Origin, Triple
from core.notes import saving
from core.recall import demand, openings
from core.recall.search import semantics
from core.recall.search.answers import Query
from core.share import watching
from core.store import private_words
from core.transfer import learning, sources
from core.upkeep import eviction, schedule
from core.upkeep.purge import purging
from core.worker import applying
from tests.core.learn import talk
from tests.core.upkeep.steps import work
from tests.scratch import git

#: The story takes fewer days than this.
DAYS = 20
PURGED = ("The vault phrase is quokka marmalade.", "The staging door code is wombat custard.")
CODE = {
    "src/cart.py": "def total(items):\n    return sum(item.cents for item in items)\n",
    "src/tax.py": "def vat(cents):\n    return cents * 20 // 100\n",
    "src/post.py": "def postage(grams):\n    return 95 + grams // 100 * 10\n",
}
IMPORTED = [
    {"ref": "r1", "text": "Releases were monthly.", "at": "2020-01-01T00:00Z"},
    {"ref": "r2", "text": "Releases are weekly.", "at": "2022-01-01T00:00Z", "supersedes": ["r1"]},
    {"ref": "r3", "text": "The hen came first.", "supersedes": ["r4"]},
    {"ref": "r4", "text": "An egg preceded everything.", "supersedes": ["r3"]},
]


def tell(project, clock):
    story = _Story(Path(project), clock)
    story.set_up()
    for chapter in (story.past, story.notes, story.facts, story.team, story.code, story.talk):
        with Memory(str(project), clock=clock) as story.memory:
            chapter()
    with Memory(str(project), clock=clock) as memory:
        demand.get(memory.ws, [memory.entries(Kind.DECISION)[0].id])
        for question in ("how are prices stored", "zeppelin mooring"):
            memory.search(Query(question, mode="keyword"))
        semantics.embed_pending(memory.ws, None)
        configuring.configure(memory.ws, "budget", "1500")
        schedule.run_slice(memory.ws)
        applying.apply(memory.project, {"notes": []}, 60, "ticket-notes")


class _Story:
    def __init__(self, project, clock):
        self.project, self.clock = project, clock

    def put(self, name, text):
        (path := self.project / name).parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text, encoding="utf-8", newline="\n")

    def commit(self):
        git(self.project, "add", "-A")
        git(self.project, "commit", "-q", "-m", "Work")

    def switch(self, *arguments):
        self.commit()
        git(self.project, "switch", "-q", *arguments)
        self.memory.close()

    def note(self, text, kind=None, **fields):
        return self.memory.write(Draft(text, kind, **fields)).entry.id

    def fact(self, words, **fields):
        return self.note("", triple=Triple(*words.split()), **fields)

    def session(self, name, folder=""):
        actor = Actor(Origin.HOOK, "claude", name)
        return Memory(str(self.project / folder), actor=actor, clock=self.clock)

    def set_up(self):
        for name, text in CODE.items():
            self.put(name, text)
        self.put(".backstory/config.toml", "subagent_budget = 400\n")
        self.commit()

    def past(self):
        """A change of mind, and what needs days to pass: an eviction and a regret."""
        with self.session("first") as hooks:
            Capture(hooks.ws).prompt("From now on, write dates as day, month, year.")
            Capture(hooks.ws).prompt("Forget what I said about dates.")
        self.note("Halfway through the coupon migration.", Kind.PROGRESS)
        wanted = self.note("The banner redesign is under way.", Kind.PROGRESS)
        work(self.memory, self.clock, days=16)
        eviction.consolidate(self.memory.ws)
        eviction.prune(self.memory.ws, 10, Kind.PROGRESS)
        demand.get(self.memory.ws, [wanted])

    def notes(self):
        note, act = self.note, self.memory.act
        note("Prices are floats.", Kind.DECISION, key="prices")
        details = {"title": "Money", "tags": ("cart", "money"), "importance": 5, "pin": True}
        note("Prices are stored as integer cents.", key="prices", **details)
        note("Refunds too.", key="prices", append=True)
        note("The car stays inside the garage.", Kind.CONSTRAINT)
        note('Café menus: 19" wide, 東京の店舗, 🛒.\n\n\tIndented.', Kind.REFERENCE)
        release = note("Release: tag, build, upload.", Kind.PROCEDURE)
        decisions.add(self.memory.ws, release, ["make upload*"])
        with self.session("first") as hooks:
            refusals.rule_on(hooks.ws, Payload("claude", command="make upload"))
            Capture(hooks.ws).command("make upload", False, "fatal: authentication failed")
        act(liked := note("Short functions, please.", Kind.PREFERENCE), Action.PIN)
        act(liked, Action.UNPIN)
        act(note("Add a wish list.", Kind.TODO), Action.DONE, "Shipped.")
        act(note("The moon affects checkout.", Kind.GOTCHA), Action.FORGET, "It does not.")
        note("Mail goes by courier.", supersedes=(note("Parcels leave by pigeon."),))
        note("Discounts work.", Kind.HANDOFF, next="Clamp the total at zero.")
        note("The API timeout is 5s.")
        note("The API timeout is 30s.")
        note("The pool size is 10.")
        saving.distinct(self.memory.ws, note("The pool size is 20."), reason="Two pools.")
        purging.purge(self.memory.ws, note(PURGED[0], key="vault"))
        rows = "\n".join(map(json.dumps, IMPORTED)).encode()
        sources.import_path(self.memory.ws, "history.jsonl", data=rows)

    def facts(self):
        self.fact("api port 8080")
        self.fact("api port 80", at=dates.parse("2020-01-01T00:00Z"))
        self.fact("api port 443", at=dates.parse("2999-01-01T00:00Z"))
        self.fact("shop uses redis", multi=True)
        self.fact("shop uses postgres", multi=True)

    def team(self):
        note, act = self.note, self.memory.act
        note("Jobs go through cron.", Kind.DECISION, key="queue", share=True, pin=True)
        self.fact("cdn region europe", share=True, at=dates.parse("2021-06-01T00:00Z"))
        saving.share(
            self.memory.ws, note("Never deploy on Fridays.", Kind.CONSTRAINT, tags=("ops",))
        )
        act(note("Fax the warehouse.", share=True), Action.FORGET, "They have email.")
        purging.purge(self.memory.ws, note(PURGED[1], share=True))
        self.put(".backstory/gotchas/dns.md", "The resolver caches DNS for a minute.\n")
        watching.read_afresh(self.memory.ws)
        self.put(".backstory/gotchas/dns.md", "The resolver caches DNS for an hour.\n")

        self.switch("-c", "trial")
        note("Jobs go through Postgres.", key="queue", share=True)
        self.switch("-c", "unmerged")
        note("Gift cards expire after a year.", share=True)
        self.switch("main")
        note("Jobs go through SQS.", key="queue", share=True)
        self.commit()
        git(self.project, "merge", "-q", "--no-edit", "trial")

    def code(self):
        self.note("Totals skip postage.", Kind.GOTCHA, anchors=("src/cart.py::total",))
        self.note("Everything in src/cart.py is pure.")
        self.note("Postage is by weight.", anchors=("src/post.py::postage",))
        taxed = self.note("VAT rounds down.", anchors=("src/tax.py::vat",), share=True)
        self.put("src/post.py", "def postage(grams):\n    return 300\n")
        self.put("src/tax.py", CODE["src/tax.py"].replace("20", "21"))
        saving.confirm(self.memory.ws, taxed, "Only the rate changed.")

    def talk(self):
        rules = ["Always run the linter before a commit.", "Never use tabs in templates."]
        prompt = " ".join(["Add a discount.", *rules, "We decided to stay on Django."])
        reply = "Added a discount argument. Next I will test negative totals."
        transcript = talk.append(
            self.project.parent / "second.jsonl",
            talk.user(prompt),
            *talk.tool("Edit", file_path=str(self.project / "src/cart.py")),
            *talk.tool("Bash", failed=True, command="pytest tests/test_cart.py"),
            {"type": "from-a-later-host"},
            talk.agent(reply),
        )
        with self.session("second") as hooks:
            openings.session_start(hooks.ws, "startup", 9_000)
            Capture(hooks.ws).prompt(prompt)
            private_words.remember(
                hooks.ws,
                hooks.ws.actor.session,
                "It is for <private>the Harbour Street branch</private>.",
            )
            Capture(hooks.ws).command("python build.py", False, "zsh: command not found: python")
            Capture(hooks.ws).command("python3 build.py", True)
            Capture(hooks.ws).turn(None, "Clamped the total at zero.")
            Capture(hooks.ws).turn(transcript, reply)
            Capture(hooks.ws).summary("The discount is added, and its tests are failing.")
        past = Path.home() / ".claude/projects/shop/past.jsonl"
        asked = talk.user("Add the reduced rate.", cwd=str(self.project))
        talk.append(past, asked, *talk.tool("Edit", file_path=str(self.project / "src/tax.py")))
        learning.mine_sessions(self.memory.ws, write=True)
        lesson = {"text": "Some goods have less VAT.", "kind": "fact", "quote": "the reduced rate"}
        lesson |= {"reach": "topic", "words": ["vat"], "paths": ["tax.py"], "commands": ["make"]}
        (mined,) = (
            each for each in requests.waiting(self.memory.ws) if lesson["quote"] in each["prompt"]
        )
        assert answers.apply(
            self.memory.ws, json.dumps({"id": mined["id"], "lessons": [lesson]})
        ).lessons
        with self.memory.ws.write() as db:
            (unread, *_) = conversations.waiting(self.memory.ws, live="second")
            failed = outcomes.Attempts(1, self.clock(), "The model could not be reached.")
            outcomes.save_attempts(db, unread.start, failed)
        self.put("web/package.json", "{}\n")
        with self.session("second", "web") as hooks:
            Capture(hooks.ws).prompt("Thanks, and the storefront looks right too.")
        waiting = {entry.record.text: entry.id for entry in talk.proposed(self.memory)}
        self.memory.act(waiting[rules[0]], Action.ACCEPT)
        self.memory.act(waiting[rules[1]], Action.REJECT, "Only for that file.")
        agent = Actor(Origin.AGENT, "claude", "second", through_tools=True)
        with Memory(str(self.project), actor=agent, clock=self.clock) as tools:
            tools.write(Draft("A discount never makes a total negative.", Kind.DECISION))
