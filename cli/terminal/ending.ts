/**
 * What `maestro run` says, and exits with, when it stops.
 *
 * @module
 */
import { toText } from "../../engine/workflow/templates/template.ts";
import { truncate } from "../../engine/base/text.ts";
import { EXIT_INTERRUPTED, EXIT_TIMED_OUT } from "../../engine/host/process.ts";
import type { Ending, Obstacle } from "../../engine/runtime/runner/types.ts";
import { printable } from "../../engine/base/printable.ts";

export const EXIT_PARKED = 5;

const MAX_LISTED = 10;

export function exitCodeOf(ending: Ending): number {
  // A pipeline that tolerates parking must still see a failed step.
  if (ending.status === "parked") return ending.waiting.some(isFailure) ? 1 : EXIT_PARKED;
  return { done: 0, failed: 1, interrupted: EXIT_INTERRUPTED, "out-of-time": EXIT_TIMED_OUT }[ending.status];
}

function isFailure(obstacle: Obstacle): boolean {
  return obstacle.kind === "question" && obstacle.question.action === "ask_gate" &&
    (obstacle.question.synthesized === "fail" || obstacle.question.synthesized === "branch_fail");
}

/** @param resume The command that goes on with the run. */
export function describeEnding(slug: string, ending: Ending, resume: string): string {
  return printable(linesOf(slug, ending, resume).join("\n"));
}

function linesOf(slug: string, ending: Ending, resume: string): string[] {
  switch (ending.status) {
    case "done":
      return [
        `Run "${slug}" is done.`,
        ...Object.entries(ending.outputs).filter(([, value]) => (value ?? "") !== "").map(([name, value]) =>
          `  ${name}: ${truncate(toText(value), 500)}`
        ),
      ];
    case "failed":
      return [`Run "${slug}" failed: ${ending.reason}`];
    case "interrupted":
      return [`Run "${slug}" was interrupted. Go on with: ${resume}`];
    case "out-of-time":
      return [`Run "${slug}" was stopped at limits.run_seconds. Go on with: ${resume}`];
    case "parked": {
      const { waiting } = ending;
      return [
        `Run "${slug}" is parked.`,
        ...waiting.slice(0, MAX_LISTED).map((obstacle) => {
          const name = obstacle.slug === slug
            ? `"${obstacle.step}"`
            : `"${obstacle.step}" of ${obstacle.slug}`;
          return `  ${name} ${describe(obstacle).replaceAll("\n", "\n    ")}`;
        }),
        ...waiting.length > MAX_LISTED ? [`  and ${waiting.length - MAX_LISTED} more`] : [],
        ...new Set(waiting.map((obstacle) => wayOn(obstacle, slug, resume))),
      ];
    }
  }
}

function describe(obstacle: Obstacle): string {
  switch (obstacle.kind) {
    case "question": {
      const { question } = obstacle;
      const { prompt } = question.action === "ask_interview_batch" ? question.questions[0] : question;
      const options = question.action === "ask_gate"
        ? ` [${question.options.map(({ id }) => id).join(", ")}]`
        : "";
      return `needs a person: ${truncate(prompt.trim(), 600)}${options}`;
    }
    case "agent":
      return "is an agent step";
    case "claimed":
      return "is in the hands of an agent";
    case "paused":
      return "is held by a pause";
    case "unresolved":
      return `cannot start: ${obstacle.reason}`;
  }
}

function wayOn(obstacle: Obstacle, slug: string, resume: string): string {
  switch (obstacle.kind) {
    case "question":
      return `Answer with "maestro answer --slug ${slug}" or in "maestro ui", then: ${resume}`;
    case "agent":
      return `Ask your coding agent to resume the Maestro run "${slug}", or: ${resume} --harness claude (or codex)`;
    case "claimed":
      return `When the agent has reported: ${resume}`;
    case "paused":
      return `Lift the pause with "maestro resume --slug ${obstacle.slug}", then: ${resume}`;
    case "unresolved":
      return `Supply what is missing, then: ${resume}`;
  }
}
