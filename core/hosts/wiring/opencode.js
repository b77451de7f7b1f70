// Written by `backstory init`, which replaces it. `backstory uninstall` removes it.
// It hands OpenCode's events to Backstory's hooks, and does nothing if Backstory is absent.
import { execFile, spawn } from "node:child_process";

const COMMAND = __COMMAND__;
const TIMEOUT_SECONDS = __TIMEOUT__;
const ATTENDED = !process.argv.slice(2).includes("run");
const EDIT_TOOLS = new Set(["edit", "write", "apply_patch"]);
const FILE_TOOLS = new Set(["read", ...EDIT_TOOLS]);
const OPTIONS = { timeout: TIMEOUT_SECONDS * 1000, windowsHide: true };
const MOST_IDLE = 4;

// A relay is a Backstory that is kept running. Windows and earlier releases have none.
const idle = [];
let hasRelays = process.platform !== "win32";

function commandWith(...words) {
  const [program, ...rest] = COMMAND.toSpliced(COMMAND.indexOf("EVENT") - 1, 2, ...words);
  return [program, rest];
}

function startRelay() {
  const child = spawn(...commandWith("relay"), { stdio: ["pipe", "pipe", "ignore"] });
  for (const each of [child, child.stdin]) each.on("error", () => {});
  return { child, pieces: child.stdout.setEncoding("utf8")[Symbol.asyncIterator]() };
}

async function byRelay(line) {
  if (!hasRelays) throw new Error("There is no relay.");
  const isNew = !idle.length;
  const relay = idle.pop() ?? startRelay();
  const timer = setTimeout(() => relay.child.kill("SIGKILL"), OPTIONS.timeout);
  let output = "";
  try {
    relay.child.stdin.write(line);
    while (!output.endsWith("\0")) {
      const { done, value } = await relay.pieces.next();
      if (done && isNew) hasRelays = false;
      if (done) throw new Error("The relay has ended.");
      output += value;
    }
  } finally {
    clearTimeout(timer);
  }
  if (idle.length < MOST_IDLE) idle.push(relay);
  else relay.child.stdin.end();
  return output.slice(0, -1);
}

function byCommand(words, input) {
  return new Promise((resolve) => {
    const child = execFile(...commandWith(...words), OPTIONS, (_error, output) => resolve(output));
    child.stdin.on("error", () => {});
    child.stdin.end(input);
  });
}

// The ticket keeps the command from repeating what a relay did before it failed.
function run(event, payload) {
  const [ticket, input] = [crypto.randomUUID(), JSON.stringify(payload)];
  const again = hasRelays ? [`--ticket=${ticket}`] : [];
  return byRelay(`${event} ${ticket} ${input}\n`)
    .catch(() => byCommand(["hook", event, ...again], input))
    .then(JSON.parse)
    .catch(() => null);
}

export const Backstory = async ({ client, directory }) => {
  const sessions = new Map();
  const running = new Set();

  function session(id) {
    if (!sessions.has(id)) sessions.set(id, { source: "startup" });
    return sessions.get(id);
  }

  async function hook(event, id, fields) {
    const { parent } = session(id);
    const who = parent ? { session_id: parent, agent_id: id } : { session_id: id };
    const pending = run(event, { ...who, cwd: directory, attended: ATTENDED, ...fields });
    running.add(pending);
    const answer = await pending;
    running.delete(pending);
    if (answer?.systemMessage) {
      const body = { message: answer.systemMessage, variant: "info" };
      client?.tui?.showToast({ body })?.catch(() => {});
    }
    const output = answer?.hookSpecificOutput;
    return output?.permissionDecisionReason ?? output?.additionalContext;
  }

  // The system prompt is rebuilt for every request. One digest per context keeps it cacheable.
  function digest(id) {
    const state = session(id);
    const event = state.parent ? "subagent-start" : "session-start";
    return (state.digest ??= hook(event, id, { source: state.source }));
  }

  return {
    "experimental.chat.system.transform": async ({ sessionID }, output) => {
      const context = sessionID && (await digest(sessionID));
      if (context) output.system.push(context);
    },

    "chat.message": async ({ sessionID }, { message, parts }) => {
      const typed = parts.filter((part) => part.type === "text" && !part.synthetic);
      if (session(sessionID).parent || !typed.length) return;
      await digest(sessionID); // First, so that recall does not repeat what it holds.
      const prompt = typed.map((part) => part.text).join("\n");
      const text = await hook("prompt", sessionID, { prompt, prompt_id: message.id });
      if (!text) return;
      const id = `${parts.at(-1).id}m`;
      parts.push({ id, sessionID, messageID: message.id, type: "text", text, synthetic: true });
    },

    "tool.execute.before": async ({ tool, sessionID, callID }, { args }) => {
      if (tool !== "bash" && !EDIT_TOOLS.has(tool)) return;
      const call = { tool_name: tool, tool_input: args, tool_use_id: callID };
      const refusal = await hook("before-command", sessionID, call);
      if (refusal) throw new Error(refusal);
    },

    "tool.execute.after": async ({ tool, sessionID, args }, output) => {
      session(sessionID).reply = undefined; // Text before a tool call is not the final reply.
      if (tool !== "bash" && !FILE_TOOLS.has(tool)) return;
      const call = { tool_name: tool, tool_input: args };
      const ended = { exit_code: output.metadata?.exit, tool_response: output.output };
      const context = await (tool === "bash"
        ? hook("after-command", sessionID, { ...call, ...ended })
        : hook("file-touch", sessionID, call));
      if (context) output.output += `\n\n${context}`;
    },

    "experimental.text.complete": async ({ sessionID }, { text }) => {
      session(sessionID).reply = text;
    },

    "experimental.session.compacting": async ({ sessionID }) => {
      if (!session(sessionID).parent) await hook("pre-compact", sessionID);
    },

    event: async ({ event: { type, properties } }) => {
      if (type === "session.created") {
        session(properties.info.id).parent = properties.info.parentID;
      }
      // What the person types when refusing a call reaches a plugin only in the call's error.
      const { part } = properties;
      if (type === "message.part.updated" && part.state?.status === "error") {
        await hook("prompt", part.sessionID, { tool_error: part.state.error });
      }
      if (type !== "session.idle" && type !== "session.compacted") return;
      const id = properties.sessionID;
      const state = session(id);
      const { reply } = state;
      state.reply = undefined;
      if (type === "session.compacted") {
        Object.assign(state, { digest: undefined, source: "compact" });
      }
      if (state.parent || !reply) return;
      if (type === "session.idle") await hook("stop", id, { last_assistant_message: reply });
      else await hook("post-compact", id, { compact_summary: reply });
    },

    // OpenCode does not wait for `event`, and `opencode run` exits as soon as it is idle.
    dispose: async () => {
      await Promise.all(running);
      for (const { child } of idle.splice(0)) child.stdin.end();
    },
  };
};
