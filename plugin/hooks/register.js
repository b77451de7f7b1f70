// Backstory's mod for Claude Code. It only forwards, in two directions:
// - Hook events go to a Backstory that is kept running, in place of a command for each.
// - Backstory's requests go to the session's model. Without Backstory, nothing is asked.
const READER = ["backstory", "reflect", "--carry", "claude"];

let isInteractive = false;
let isWanted = false;
let running; // The AbortController of the run that is under way.

async function read($, signal) {
  const argv = [...READER, "--session", await $.session.id()];
  let rest = "";
  for await (const piece of $.process.spawn({ argv, cwd: await $.session.root() })) {
    if (piece.stream !== "stdout") continue;
    const lines = (rest + piece.text).split("\n");
    rest = lines.pop();
    for (const line of lines.filter(Boolean)) {
      const { request, resultFile } = JSON.parse(line);
      const result = await $.model
        .complete({ model: await $.session.model(), ...request }, { signal })
        .catch((error) => ({ error: `${error}` }));
      if (signal.aborted) return; // Backstory ends with this loop, and asks again next time.
      await $.fs.write(resultFile, `${JSON.stringify(result)}\n`);
    }
  }
}

// A hook's own work would hold up the prompt, and a timer's does not. The turn ends first.
function readSoon($) {
  $.clock.after(100, async () => {
    isWanted = true;
    while (isWanted && !running) {
      isWanted = false;
      running = new AbortController();
      await read($, running.signal).catch(() => {});
      running = undefined;
    }
  });
}

// The mod carries those command hooks of Backstory's that stand aside for BACKSTORY_CARRIER.
const HOOK = / hook ([a-z-]+) --host claude(?: --via (\w+))?/;
// Under any of these, it is for the client to say which hooks run.
const RESTRICTIONS = ["disableAllHooks", "allowManagedHooksOnly", "strictPluginOnlyCustomization"];
// No guard applies to the commonest tools, and even passing an event on takes time.
const MAY_BE_REFUSED = { tool: /^(?!(Read|Grep|Glob)$)/ };
const MOST_IDLE = 4;
// If a command runs all the same, or a second copy of the mod, Backstory hears only one wiring.
const COPY = `mod-${Math.random().toString(36).slice(2)}`;

let setup; // The promise of `prepare`.
let pool; // The relays that were started with the present variables.
let carrying = 0;
const carried = new Set(); // The events, each with its tool, that were carried last time.
const agents = new Map(); // The subagent behind each tool call that is under way.

// Null where a hook's shell cannot tell that the client started it, as on Windows.
async function prepare($) {
  await $.env.set("BACKSTORY_CARRIER", undefined);
  if (await $.env.get("CLAUDE_CODE_SHELL_PREFIX")) return null;
  const { CLAUDE_PID: pid } = await $.process.hookEnv();
  const { stdout } = await $.process.run(["/bin/sh", "-c", "echo $PPID"]);
  const { hooks } = JSON.parse(await $.fs.read(`${$.plugin.root}/hooks/hooks.json`));
  return stdout.trim() === pid ? { pid, hooks } : null;
}

// The hooks to carry, and the relays for them. All is asked at once, since each answer takes time.
async function wired($, name, tool) {
  const [ready, settings, { TRACEPARENT, ...env }, cwd, off] = await Promise.all([
    (setup ??= prepare($).catch(() => null)),
    $.settings.read(),
    $.process.hookEnv(),
    $.session.root(),
    $.env.get("BACKSTORY_OFF"),
  ]);
  if (!ready || RESTRICTIONS.some((key) => settings[key])) return [];
  // A relay keeps the variables that it started with, so a change of them calls for new relays.
  const key = JSON.stringify([env, cwd, settings.env, off]);
  if (pool?.key !== key) {
    for (const relay of pool?.idle.splice(0) ?? []) close($, relay);
    const start = { cwd, env: { ...env, BACKSTORY_CARRIER: "" } };
    pool = { key, start, idle: [], failed: new Set() };
  }
  // The plugin's copy carries the plugin's hooks, and any other those in the settings.
  const ours = ((ready.hooks ?? settings.hooks)?.[name] ?? [])
    .filter(({ matcher }) => !tool || !matcher || new RegExp(`^(${matcher})$`).test(tool))
    .flatMap(({ hooks }) => hooks)
    .filter(({ command }) => command?.includes("$BACKSTORY_CARRIER") && HOOK.test(command));
  return [...new Map(ours.map((hook) => [hook.command, hook])).values()];
}

function shell({ command }, words) {
  return ["/bin/sh", "-c", command.replace(HOOK, ` ${words} --host claude --via ${COPY}/$2`)];
}

async function take($, from, hook) {
  const argv = shell(hook, "relay");
  const line = argv.at(-1);
  const at = from.idle.findIndex((relay) => relay.line === line);
  if (at >= 0) return from.idle.splice(at, 1)[0];
  if (from.failed.has(line)) throw new Error("This Backstory has no relay.");
  return { line, from, ...(await $.process.open({ argv, ...from.start })) };
}

function putBack($, relay) {
  if (relay.from === pool && pool.idle.length < MOST_IDLE) pool.idle.push(relay);
  else close($, relay);
}

function close($, { token }) {
  $.process.close({ token }).catch(() => {});
}

async function outputOf($, relay, seconds) {
  const timer = setTimeout(() => close($, relay), seconds * 1000);
  try {
    let output = "";
    while (!output.endsWith("\0")) {
      const piece = await $.process.read({ token: relay.token });
      if (piece.exit && !relay.hasAnswered) relay.from.failed.add(relay.line);
      if (piece.exit) throw new Error("The relay has ended.");
      if (piece.stream === "stdout") output += piece.text;
    }
    relay.hasAnswered = true;
    putBack($, relay);
    return output.slice(0, -1);
  } finally {
    clearTimeout(timer);
  }
}

// The answer of the hook, by a relay or else by its command. The ticket keeps it from acting twice.
function send($, from, hook, stdin) {
  const event = HOOK.exec(hook.command)[1];
  const ticket = crypto.randomUUID();
  const seconds = hook.timeout ?? 8;
  let relay;
  const instead = async () => {
    if (relay) close($, relay);
    const argv = shell(hook, relay ? `hook ${event} --ticket=${ticket}` : `hook ${event}`);
    return (await $.process.run(argv, { ...from.start, stdin, timeoutMs: seconds * 1000 })).stdout;
  };
  const output = (async () => {
    relay = await take($, from, hook);
    const sent = $.process.send({ token: relay.token, text: `${event} ${ticket} ${stdin}\n` });
    return (await Promise.all([outputOf($, relay, seconds), sent]))[0];
  })();
  return output
    .catch(instead)
    .then(JSON.parse)
    .catch(() => ({}));
}

// A prompt is drawn after its hooks have ended, and a line about it belongs below it.
function show($, text) {
  const log = () => text.split("\n").forEach((line) => $.ui.log(line));
  if (isInteractive) $.clock.after(200, log);
  else log();
}

// The variable is set only until `end`, so that the commands take over if the mod is not there.
function standIn($) {
  carrying += 1;
  const isSet = setup.then(({ pid }) => $.env.set("BACKSTORY_CARRIER", pid)).catch(() => {});
  const end = () => --carrying || $.env.set("BACKSTORY_CARRIER", undefined).catch(() => {});
  return { isSet, end };
}

// Gives Backstory's answers, and the result of all other hooks, which run as they always do.
async function carry($, e, next, name, tool, payload) {
  const kind = `${name} ${tool}`;
  let standing = carried.has(kind) && standIn($); // It is likely to be carried again.
  const [hooks, stdin] = await Promise.all([wired($, name, tool), payload]).catch(() => [[]]);
  if (!hooks.length) {
    carried.delete(kind);
    if (standing) await standing.isSet.then(standing.end);
    return [[], await next(e)];
  }
  carried.add(kind);
  const answers = Promise.all(hooks.map((hook) => send($, pool, hook, JSON.stringify(stdin))));
  standing ||= standIn($);
  const theirs = await standing.isSet.then(() => next(e)).finally(() => void standing.end());
  for (const { systemMessage } of await answers) if (systemMessage) show($, systemMessage);
  return [(await answers).map((answer) => answer.hookSpecificOutput ?? {}), theirs];
}

async function withContext($, e, next) {
  const [ours, theirs] = await carry($, e, next, e.hook_event_name, e.tool_name, e);
  const added = ours.map((answer) => answer.additionalContext).filter(Boolean);
  if (!added.length) return theirs;
  return { ...theirs, additionalContext: [...(theirs.additionalContext ?? []), ...added] };
}

// For this event alone, a mod is not given the payload that a command gets.
async function withRefusal($, e, next) {
  const { tool, tool_use_id, ...tool_input } = e;
  const call = { hook_event_name: "PreToolUse", tool_name: tool, tool_use_id, tool_input };
  const payload = Promise.all([$.session.id(), $.session.cwd()]).then(([session_id, cwd]) => ({
    session_id,
    cwd,
    agent_id: agents.get(tool_use_id),
    ...call,
  }));
  const [ours, theirs] = await carry($, e, next, "PreToolUse", tool, payload);
  const reason = ours.find((answer) => answer.permissionDecisionReason)?.permissionDecisionReason;
  if (!reason || theirs.deny) return theirs;
  const deny = `PreToolUse:${tool} hook error: ${reason}`; // The client's words for a command's.
  return { deny, additionalContext: theirs.additionalContext };
}

async function startRelays($) {
  for (const hook of await wired($, "UserPromptSubmit")) {
    putBack($, await take($, pool, hook));
  }
}

export const register = (on) => {
  on("session.start", ($, e, next) => {
    isInteractive = e.isInteractive;
    return next(e);
  });
  // Unlike that one, this also follows /clear.
  on("classic.SessionStart", ($, e, next) => {
    readSoon($);
    $.clock.after(0, () => startRelays($).catch(() => {}));
    return next(e);
  });
  on("turn.complete", ($, e, next) => {
    if (e.agentId) return next(e);
    // Without a terminal, as with `claude -p`, a turn's end waits for every model call under way.
    if (!isInteractive) running?.abort();
    readSoon($);
    return next(e);
  });

  on("tool.call", MAY_BE_REFUSED, ($, e, next) => {
    agents.set(e.tool_use_id, e.agentId);
    return next(e).finally(() => agents.delete(e.tool_use_id));
  });
  on("classic.PreToolUse", MAY_BE_REFUSED, withRefusal);
  on("classic.UserPromptSubmit", withContext);
  on("classic.PostToolUse", withContext);
  on("classic.PostToolUseFailure", withContext);
  on("classic.Stop", withContext);
};
