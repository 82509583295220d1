/**
 * What an agent is told.
 *
 * @module
 */
import { join } from "pathe";
import type { Json, Values } from "../../base/json.ts";
import { type AgentNode, CHECKOUT_INPUTS, commandChecksOf, DEFAULTS } from "../../workflow/plan.ts";
import { describeRole, skillFileOf } from "../../workflow/installed.ts";
import { renderText, renderValue, toText } from "../../workflow/templates/template.ts";
import type { AgentAction } from "../actions.ts";
import { aliased } from "../aliases.ts";
import { renderArgv } from "../../workflow/templates/shell.ts";
import { describeCause } from "./cause.ts";
import { isIsolated } from "./isolation.ts";
import { commandLine } from "./launch.ts";
import { lookupAt } from "../lookup.ts";
import { describeType } from "./outputs.ts";
import { concealFromWorker } from "../redact.ts";
import type { Run } from "../run.ts";
import { locate, type Place } from "../scope.ts";
import { defaultOf, toolsOf } from "../settings.ts";
import { RUNS_FOLDER } from "../state.ts";

/** Stands for a result that its worker has had checked, so that neither it nor the lead types that again. */
export const KEPT = { kept: true };

/** An open agent step, with its whole prompt. */
export function agentAction(run: Run, step: string, brief = false): AgentAction {
  const place = locate(run, step) as Place<AgentNode>;
  const { node, scope } = place;
  const entry = run.entry(step)!;
  const tools = toolsOf(run.world.config, scope, node.tools);
  return {
    action: entry.execution === "lead" ? "run_lead" : "run_agent",
    step,
    token: entry.token!,
    agent_type: roleOf(run, place),
    model: entry.model!,
    ...(entry.claude_model && { claude_model: entry.claude_model }),
    skill: entry.skill || null,
    isolate: isIsolated(run, place) ? "worktree" : null,
    outputs: Object.keys(node.outputs ?? {}),
    artifacts: entry.artifact ?? [],
    ...(tools && { tools }),
    ...(node.timeout && { timeout: node.timeout }),
    prompt: concealFromWorker(run, renderPrompt(run, place, tools, brief)),
  };
}

export function roleOf(run: Run, place: Place<AgentNode>): string {
  const role = place.node.agent || defaultOf(run.world.config, place.scope, "agent") || "";
  return aliased(place, "agent", toText(renderValue(role, lookupAt(run, place))) || DEFAULTS.agent);
}

function agentInputs(run: Run, place: Place<AgentNode>): Values {
  return renderValue(place.node.inputs ?? {}, lookupAt(run, place)) as Values;
}

/** A heading over the named values that are not blank; nothing when there are none. */
export function listValues(heading: string, values: Values): string {
  const lines = Object.entries(values).flatMap(([name, value]) => {
    const text = toText(value);
    return text.trim() ? `- ${name}: ${text.replaceAll("\n", "\n  ")}` : [];
  });
  return lines.length ? `${heading}:\n${lines.join("\n")}` : "";
}

function renderPrompt(
  run: Run,
  place: Place<AgentNode>,
  tools: string[] | undefined,
  brief: boolean,
): string {
  const { root } = run.world;
  const { skill, worktree, artifact = [], baseline = {}, reason } = run.entry(place.path)!;
  const absolute = (path: string): string => /^(?:\/|[a-z]:[\\/])/i.test(path) ? path : join(root, path);
  // These chose the worktree, and would only point the worker away from it.
  const inputs = Object.entries(agentInputs(run, place))
    .filter(([name]) => !worktree || !CHECKOUT_INPUTS.includes(name))
    .filter(([name, value]) => !isAbsentFile(run, name, value));
  const sections = [
    run.entry(place.path)!.execution !== "lead" && describeRole(roleOf(run, place), run.world.files),
    renderText(place.node.instruction, lookupAt(run, place)).trim(),
    listValues("Inputs", Object.fromEntries(inputs)),
    describeCause(run, place),
    reason && `The last attempt at this failed. Put this right:\n${reason}`,
    skill && describeSkill(run, skill),
    tools && `Use no tool but these: ${tools.join(", ") || "(none)"}.`,
    worktree
      ? `Change code only in the git worktree ${absolute(worktree.path)}, ` +
        `which is on branch ${worktree.branch}. ` +
        "Commit there; do not push or switch branches. " +
        `Relative paths of code start at ${absolute(join(worktree.path, worktree.prefix ?? ""))}. ` +
        `Those of skills, and those in .maestro/, start at ${root}.`
      : `Relative paths start at ${root}.`,
    artifact.length &&
    `Write ${artifact.length > 1 ? "these files" : "this file"}, without which the step is not done:\n` +
      artifact.map((path) => `- ${absolute(path)}`).join("\n"),
    Object.keys(baseline).length &&
    'Where one exists already and needs no change, leave it and add "unchanged": true to your result.',
    describeCopies(run),
    describeCommandChecks(run, place),
    describeResult(run, place, artifact.length > 0 && !tools, brief),
  ];
  return `${sections.filter(Boolean).join("\n\n")}\n`;
}

/** An input such as `notes_if_any` names a file of a run that may not exist. A worker would spend a turn on it. */
function isAbsentFile({ world }: Run, name: string, value: Json): boolean {
  return name.endsWith("_if_any") && typeof value === "string" && value.startsWith(`${RUNS_FOLDER}/`) &&
    !/\s/.test(value) && world.files.kind(value) === "missing";
}

function describeCopies({ world }: Run): string {
  const lines = Array.from(world.copies ?? [], ([path, copy]) => `- ${path}: ${world.root}/${copy}`);
  return lines.length
    ? `Git has put these files aside. Read a copy in place of each:\n${lines.join("\n")}`
    : "";
}

function describeSkill(run: Run, skill: string): string {
  const path = skillFileOf(skill, run.world.files);
  return path
    ? `First read the skill ${run.world.root}/${path}, and work by it.`
    : `The skill "${skill}" is not installed in this project. Use it if you have it; otherwise use your own judgement.`;
}

/** So that a worker can try them before it spends an attempt. One that cites the result has no text yet. */
function describeCommandChecks(run: Run, place: Place<AgentNode>): string {
  const lookup = lookupAt(run, place);
  const lines = commandChecksOf(place.node)
    .filter((check) => !check.run.some((word) => word.includes(`steps.${place.node.id}.`)))
    .map(({ run: argv, cwd }) =>
      `- ${commandLine(renderArgv(argv, lookup))}${cwd ? ` (in ${renderText(cwd, lookup)})` : ""}`
    );
  return lines.length ? `Your work is accepted only if this then succeeds:\n${lines.join("\n")}` : "";
}

function describeResult(
  run: Run,
  { node, path }: Place<AgentNode>,
  worthChecking: boolean,
  brief: boolean,
): string {
  const fields = Object.entries(node.outputs ?? {}).map(([name, type]) =>
    `- "${name}": ${describeType(type)}`
  );
  const shape = fields.length
    ? `one JSON object with these fields, kept short:\n${fields.join("\n")}`
    : 'this JSON: {"ok": true}';
  const address = [
    "--slug",
    run.state.slug,
    ...brief ? ["--token", run.entry(path)!.token!] : ["--step", path],
  ];
  if (node.execution === "lead") {
    return `Report with ${commandLine(["maestro", "complete", ...address])} --outputs, giving ${shape}`;
  }
  const checks = worthChecking || (node.checks?.length ?? 0) > commandChecksOf(node).length;
  const check = commandLine(["maestro", "complete", "--check", ...address]);
  const kept = JSON.stringify(KEPT);
  return [
    `Your reply's last line must be ${shape}`,
    'If you cannot do the work, make that line {"fail": "the reason"}.',
    checks && `To check your result first, run: ${check} --outputs '<that JSON>'`,
    checks && brief && fields.length &&
    `If that prints ${kept}, the result is sound, and your last line is just ${kept}.`,
    brief && "Only that line is read, so say little else.",
    "Do not report the step yourself, and run no other maestro command that changes the run.",
  ].filter(Boolean).join("\n");
}
