/**
 * Telling an agent why the run has come to it: a step failed, or a person asked for something.
 *
 * @module
 */
import { printable } from "../../base/printable.ts";
import { mapStrings } from "../../base/json.ts";
import { blockQuote } from "../../base/text.ts";
import { failureTarget } from "../../workflow/graph.ts";
import type { AgentNode } from "../../workflow/plan.ts";
import { renderValue } from "../../workflow/templates/template.ts";
import type { Exited } from "../events.ts";
import { lookupAt } from "../lookup.ts";
import { redactText } from "../redact.ts";
import type { Run } from "../run.ts";
import type { Place } from "../scope.ts";
import type { Cause } from "../state.ts";

const MAX_EXCERPT = 2_500;
/** How a reason names the log. A container's reason holds that of the step that failed inside it. */
const LOG_NOTE = / \(output in ([^\s()]+)\)/;
/** Shorter words may be part of another value by chance. */
const MIN_QUOTED = 20;

export function describeExit({ exitCode, reason, log }: Exited): string {
  return (reason ? reason : `exit code ${exitCode}`) + (log ? ` (output in ${log})` : "");
}

/** The end of a script's output, set off so that none of it reads as part of a prompt. */
export function quotedLogTail(run: Run, log: string | undefined): string {
  const tail = tailOf(run, log).slice(-MAX_EXCERPT);
  return tail && quoted(tail);
}

/** A worker's reason may name any file, so only the run's own logs are read. */
function tailOf(run: Run, log = ""): string {
  const isOwn = /^\.maestro\/local\/runs\/([^/]+)\/logs\/[^/\\]+$/.exec(log)?.[1] === run.state.slug;
  return isOwn || (log && run.world.simulated)
    ? redactText(run, printable(run.world.files.tail?.(log) ?? "")).trim()
    : "";
}

/** What the step that control is leaving has to tell the next. */
export function causeFrom(run: Run, { path: step, node, scope }: Place): Cause | undefined {
  const { status, reason = "", outputs } = run.entry(step)!;
  // With `continue` the next step would have run anyway, and the failure may be what was hoped for.
  const isPassedOver = "on_fail" in node && node.on_fail === "continue" &&
    !failureTarget(scope.graph, node) &&
    node.routes.length === 1;
  if (status === "failed" && !isPassedOver) return { step, kind: "failure", text: reason };
  const field = node.type === "gate" && node.options.find(({ id }) => id === outputs.choice)?.input;
  return field ? { step, kind: "feedback", text: String(outputs[field]) } : undefined;
}

/** A step's own cause or, on its first visit, that of the container that it lies in. */
export function causeOf(run: Run, { path, scope }: Place): Cause | undefined {
  const { cause, visits } = run.entry(path)!;
  return cause ?? (visits === 1 && scope.owner ? causeOf(run, scope.owner) : undefined);
}

/** The cause as a section of a prompt, less whatever the step's own placeholders already put there. */
export function describeCause(run: Run, place: Place<AgentNode>): string {
  const cause = causeOf(run, place);
  if (!cause) return "";
  const values: string[] = [];
  const lookup = lookupAt(run, place, {
    observe: (_, value) => mapStrings(value ?? null, (text) => values.push(text.trim())),
  });
  renderValue([place.node.instruction, place.node.inputs ?? null], lookup);
  const isCited = (text: string): boolean =>
    values.some((value) => text.length < MIN_QUOTED ? value === text : value.includes(text));

  const { step, kind, text } = cause;
  if (kind === "feedback") return isCited(text.trim()) ? "" : `At "${step}", a person said:\n${quoted(text)}`;
  const log = LOG_NOTE.exec(text)?.[1];
  const excerpt = quotedLogTail(run, log);
  const isNew = excerpt && !text.includes(excerpt) && !isCited(tailOf(run, log));
  return [
    !isCited(text.trim()) && `This step runs because "${step}" failed: ${text.replace(LOG_NOTE, "")}`,
    isNew && `The output of "${step}" ends:\n${excerpt}`,
    log && !values.some((value) => value.includes(log)) && `All of its output is in ${log}.`,
  ].filter(Boolean).join("\n");
}

function quoted(text: string): string {
  return blockQuote(text.trimEnd());
}
