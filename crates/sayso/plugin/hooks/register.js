// A thin shell: sayso makes every decision and every write. If it fails, Claude Code goes on unrouted.

import { PROGRAM } from "./program.js";

/** What sayso said at the start. Until then, and if it said nothing, every hook passes its event on. */
let started;
let isInteractive = false;
let isAsking = false;
/** The command that the user has just typed, until its skill is expanded. */
let typed;
/** The main loop's route, and the session's own model when it was chosen. */
let main = {};
let effortOfTurn;
/** A change of effort is "due" until the turn has been "ended" for it. */
let change;
/** The user has typed since the model was last asked. */
let isSpokenTo = false;

export function register(on) {
  on("session.start", async ($, e, next) => {
    isInteractive = e.isInteractive;
    started = await sayso($, { hook_event_name: "ModStart" });
    if (started) {
      await $.env.set("SAYSO_MOD", isInteractive ? "interactive" : "headless");
      await $.command.register({
        name: "route",
        description: "Show or change which model and effort each kind of work runs on",
        argumentHint: "[show|pending|on|off|ask on|ask off|reload]",
      });
      const { description, schema } = started;
      await $.tool.register({ name: "route", description, inputSchema: schema, isDeferred: false });
    }
    return next(e);
  });

  on("command.run", { command: "route" }, async ($, e, next) => {
    if (!started) return next(e);
    if (!isTyped(e)) return { text: "Only you can run /route." };
    const obeyed = await sayso($, { hook_event_name: "ModCommand", arguments: e.args });
    return { text: obeyed?.text ?? "Nothing was done.", isTextDisplayOnly: true };
  });

  on("prompt.submit", async ($, e, next) => {
    if (!started || !isTyped(e)) return next(e);
    typed = e.command?.name;
    // Words that are typed over a turn join it.
    isSpokenTo = Boolean(e.turnId);
    if (!e.turnId) {
      // A model that the user has picked since then outranks the route.
      const mayHold = !typed && (main.model || main.effort) && main.own === (await $.session.model());
      main = mayHold ? await route($, { kind: "prompt", text: e.text.slice(0, 2000).toWellFormed() }, false) : {};
    }
    return next(e);
  });

  on("skill.prompt", async ($, e, next) => {
    if (e.skill === typed) {
      typed = undefined;
      main = await route($, { kind: "skill", name: e.skill, is_the_projects: e.source === "projectSettings" }, true);
    }
    return next(e);
  });

  on("tool.call", { tool: "Agent" }, async ($, e, next) => {
    if (!started) return next(e);
    const site = { kind: "sub_agent", name: e.subagent_type ?? "general-purpose", model: e.model, effort: e.effort };
    return next(routed(e, await route($, site, !e.agentId)));
  });

  on("tool.call", { tool: "mcp__sayso__route" }, async ($, e, next) => {
    if (!started) return next(e);
    if (e.agentId) return { result: "Only the main conversation declares phases. Carry on." };
    const declared = await route($, { kind: "phase", name: String(e.phase) }, true);
    if (declared.model || declared.effort) {
      main = declared;
      change = declared.effort && declared.effort !== effortOfTurn ? "due" : undefined;
    }
    return { result: declared.result ?? "Routing is not available. Carry on." };
  });

  on("turn.complete", async ($, e, next) => {
    const completed = await next(e);
    if (e.agentId) return completed;
    if (change === "ended" && !e.isAborted && !isSpokenTo) {
      const text = `${started.mark} Go on with the user's task.`;
      $.prompt.submit({ text }).catch((error) => $.ui.log(String(error)));
    }
    change = undefined;
    return completed;
  });

  // Every request to the model passes here, so this reads only what is in memory.
  on("turn.step", async function* (_, e, next) {
    if (e.agentId) return yield* next(e);
    // Claude Code sends a new effort only with a new prompt, so this turn ends here and the next takes the work up.
    // It goes on as it is if the user has words waiting for a reply, or if a Stop hook of theirs has refused the end.
    change = change === "due" && !isSpokenTo ? "ended" : undefined;
    isSpokenTo = false;
    if (change) {
      const answer = `${started.mark} ${main.result}`;
      yield { kind: "text", index: 0, text: answer };
      return { turnId: e.turnId, index: e.index, answer, toolUses: [], stopReason: "end_turn", usage: null };
    }
    const step = routed(e, main);
    if (e.index === 0) effortOfTurn = step.effort;
    return yield* next(step);
  });
}

/** By the user, as opposed to a notification, a schedule, a peer or a plugin. */
function isTyped(e) {
  return ["composer", "bridge", "sdk"].includes(e.origin.kind);
}

function routed(e, { model, effort }) {
  return { ...e, ...(model && { model }), ...(effort && { effort }) };
}

/** One dialog is open at a time. Work that comes meanwhile takes its route as it stands, and does not wait. */
async function route($, site, mayAsk) {
  const event = { hook_event_name: "ModRoute", site, can_ask: mayAsk && isInteractive && !isAsking };
  let answer = (await sayso($, event)) ?? {};
  if (answer.dialog && !isAsking) {
    isAsking = true;
    while (answer.dialog) {
      const { question, options, step } = answer.dialog;
      const chosen = await $.ui.ask(question, { options, header: "sayso" }).catch(() => null);
      answer = (await sayso($, { ...event, step, answer: chosen })) ?? { ...answer, dialog: null };
    }
    isAsking = false;
  }
  return { ...answer, own: await $.session.model() };
}

/** Resolves to undefined if sayso has nothing to say, is missing, or fails. */
async function sayso($, event) {
  try {
    const session = { session_id: await $.session.id(), cwd: await $.session.cwd(), model: await $.session.model() };
    const ran = await $.process.run([PROGRAM, "hook", "run"], { stdin: JSON.stringify({ ...session, ...event }) });
    const answer = ran.stdout ? JSON.parse(ran.stdout) : undefined;
    // Claude Code puts the plugin's name before each line itself.
    const problems = ran.exitCode === 0 ? (answer?.problems ?? []) : [ran.stderr.replace(/^sayso: /, "")];
    for (const line of problems.flatMap((problem) => problem.trim().split("\n"))) $.ui.log(line);
    return answer;
  } catch {
    $.ui.log(`${PROGRAM} did not run, so this goes on unrouted. If it has moved, run: sayso hook install`);
    return undefined;
  }
}
