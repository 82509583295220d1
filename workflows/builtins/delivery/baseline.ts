// Whether the tests pass on the base commit, which tells a broken environment from a broken change.
import {
  type BuiltinContext,
  type BuiltinResult,
  checkoutMode,
  digest,
  EXIT_SETUP_FAILED,
  someOf,
} from "../../../engine/pack.ts";
import { decisionOn } from "../decisions.ts";
import { featureOf } from "../feature.ts";
import { readStored, writeStored } from "../stored.ts";
import { proposalOf } from "../workspace/commands.ts";
import { neededFiles } from "../workspace/needed_files.ts";
import { LOCAL_CHECKS, trustedCommands } from "../workspace/trusted_commands.ts";
import { type Checks, checksFor } from "./checks.ts";
import { failureExcerpt } from "./log_excerpt.ts";
import type { Work } from "./work.ts";

type Result = { exit_code: number; log: string };

const LINES_FOR_A_PERSON = 12;

function recordOf({ repo_path, base }: Work, script: string): string {
  return `${LOCAL_CHECKS}/base-${digest(`${repo_path}\n${base}\n${script}`).slice(0, 16)}.json`;
}

export async function planBaseline(
  { work, choice }: { work: Work; choice?: string },
  context: BuiltinContext,
): Promise<BuiltinResult<Pick<Checks, "commands" | "paths"> & { script: string; due: boolean }>> {
  const commands = await trustedCommands(context, work.repo, work.base);
  const { paths, test } = await checksFor(context, work.repo_path, commands);
  // In place, the base cannot be tested where the change is, and elsewhere it would fail for other reasons.
  const script = checkoutMode(context) === "in-place" ? "" : test;
  if (choice === "retry" || choice === "change") context.files.remove(recordOf(work, script));
  const due = script !== "" && !context.files.hash(recordOf(work, script));
  return { outputs: { commands, paths, script, due } };
}

export async function judgeBaseline(
  args: { work: Work; script?: string; exit_code?: number; log?: string; reason?: string; choice?: string },
  context: BuiltinContext,
): Promise<
  BuiltinResult<
    { status: "green" | "red" | "unknown"; then: "ask" | "again" | "fix" | "leave"; cause: string }
  >
> {
  const { work, script = "", exit_code, log = "", choice } = args;
  const { files } = context;
  if (exit_code !== undefined) writeStored(files, recordOf(work, script), { exit_code, log });
  const result = script ? readStored<Result>(files, recordOf(work, script)) : undefined;
  // Where not even a checkout could be made, nothing is remembered, and no fixer could help either.
  const unstarted = exit_code === undefined && !result && script ? args.reason : undefined;
  if (!result?.exit_code && !unstarted) {
    // What the person put right may be all that the change's own tests lacked.
    return { outputs: { status: result ? "green" : "unknown", then: choice ? "again" : "fix", cause: "" } };
  }

  const copy = await neededFiles(context, { name: work.repo, path: work.repo_path });
  const { setup, test, contract } = await trustedCommands(context, work.repo, work.base);
  const feature = featureOf({}, context);
  feature.write(proposalOf(work.repo), { setup, test, contract, base: work.base });
  const decided = (["fix", "leave"] as const).find((option) =>
    decisionOn(context, feature.path(proposalOf(work.repo)), option)
  );
  const cause = [
    ...result
      ? [
        `${describeCommandExit(result.exit_code, setup, test ?? "")}:`,
        failureExcerpt(context, result.log, LINES_FOR_A_PERSON) || "(It printed nothing.)",
        `The whole log: ${result.log}`,
        ...exit_code === undefined
          ? ["That is the result of an earlier try. If this machine has changed since, run them again."]
          : [],
      ]
      : [unstarted],
    ...copy.length
      ? [
        `A clean checkout lacks your ignored ${someOf(copy)}. To bring that along, answer "copy: ${
          copy.join(", ")
        }".`,
      ]
      : [],
    ...setup ? [] : ["There is no setup command, so nothing was installed first."],
  ].join("\n");
  return { outputs: { status: "red", then: decided ?? "ask", cause } };
}

export async function describeSetupFailure(
  { work, log }: { work: Work; log?: string },
  context: BuiltinContext,
): Promise<BuiltinResult<{ excerpt: string }>> {
  const { setup, test, contract } = await trustedCommands(context, work.repo, work.base);
  featureOf({}, context).write(proposalOf(work.repo), { setup, test: test ?? "", contract });
  return { outputs: { excerpt: log ? failureExcerpt(context, log, LINES_FOR_A_PERSON) : "" } };
}

export function describeCommandExit(code: number, setup: string, command: string): string {
  if (code === EXIT_SETUP_FAILED && setup) return `\`${setup}\` failed, so \`${command}\` was not run`;
  return `\`${command}\` exited with ${code}${
    code === 124 ? " (timed out)" : code === 127 ? " (not found)" : ""
  }`;
}
