"""Those whose hooks are warm, and whose memory reaches beyond one project."""

import json
import time

from tests.core.learn import talk
from tests.soak.actors import Agent, Host
from tests.soak.ledger import Write
from tests.soak.processes import started

GUARDED = "npm install left-pad"


class Sitting(Agent, Host):
    """A session with its own server, which is killed at any moment while the session goes on."""

    def round(self):
        known = self.session()
        with started(self.project, "serve") as server:
            self.greet(server)
            assert self.hear(server, self.burst(server, 3, [self.personal_note, self.note])) == 0
            self.hook("session-start", known, source="startup")
            began = time.monotonic()
            self.turn(known)
            with server.killed_after(self.chance.random() * (time.monotonic() - began)):
                self.turn(known)
                while not server.killed:
                    self.turn(known)
            assert (server.died_of_the_kill, server.complaints()) == (True, "")
        self.ledger.count("kills of a server")
        if self.chance.random() < 0.5:
            self.hook("session-end", known)

    def turn(self, known):
        opening = self.chance.choice(["Look at", "From now on, never mix", "No, that is wrong:"])
        prompt = f"{opening} {self.ledger.text(self.chance, 12)}"
        reply = f"Done. I have checked {self.ledger.text(self.chance, 12)}"
        self.hook("prompt", known, prompt=prompt)
        self.ledger.said.append(("prompt", prompt))
        self.chance.choice([self.fail_and_cure, self.run_into_a_guard])(known)
        # Without a transcript, nothing makes up for a prompt that was dropped.
        if self.rounds % 2:
            talk.append(self.transcript(known["session_id"]), talk.user(prompt), talk.agent(reply))
        self.hook("stop", known, last_assistant_message=reply)
        self.ledger.said.append(("stop", reply))

    def fail_and_cure(self, known):
        script = f"{self.ledger.word()}.py"
        error = f"Exit code 1\nModuleNotFoundError: No module named '{self.ledger.word()}'"
        self.hook("after-command", known, tool_input={"command": f"python {script}"}, error=error)
        worked = {"tool_input": {"command": f"uv run {script}"}, "tool_response": {"stdout": ""}}
        self.hook("after-command", known, **worked)
        self.ledger.count("failed commands")

    def run_into_a_guard(self, known):
        out = self.hook("before-command", known, tool_name="Bash", tool_input={"command": GUARDED})
        self.ledger.count("guarded commands")
        if not out or json.loads(out)["hookSpecificOutput"]["permissionDecision"] != "deny":
            self.ledger.let_through.append(known["session_id"])

    def personal_note(self):
        text = self.ledger.personal.text(self.chance, 12)

        def saved(answer):
            write = Write(self.id_in(answer), text, False)
            self.ledger.personal.acknowledged("a server", write)

        return "memory_note", {"content": text, "personal": True}, saved


class Eraser(Host):
    """Purges what sessions have been given: in turn a personal note, and one of the project's."""

    def round(self):
        ledger = self.ledger if self.rounds % 2 else self.ledger.personal
        word, place = ledger.word(), "--private" if self.rounds % 2 else "--personal"
        id = self.doomed_note(word, place, "--pin", "--guard", f"echo {word}*")
        if word.encode() in self.hook("session-start", self.session(), source="startup"):
            self.ledger.count("purges of what was given")
        # A failed command that quotes it waits in the journal, for the purge to find.
        if self.rounds % 2:
            said = f"The cart client is called {word} for now"
            ran = {"tool_input": {"command": "python cart.py"}, "error": f"ValueError: {said}"}
            self.hook("after-command", self.session(), **ran)
        if self.command("forget", "--purge", "--yes", id):
            ledger.purged.append((id, word))
            known = {**self.session(), "session_id": f"after-{word[2:]}"}
            assert word.encode() not in self.hook("session-start", known, source="startup")
