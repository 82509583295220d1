// Waits for a commit's checks, and keeps the logs of those that fail.
import { join } from "pathe";
import {
  type BuiltinContext,
  type BuiltinResult,
  counted,
  describeError,
  sleep,
  someOf,
} from "../../../engine/pack.ts";
import { failureExcerpt } from "../delivery/log_excerpt.ts";
import type { Work } from "../delivery/work.ts";
import { featureOf } from "../feature.ts";
import { short } from "../workspace/history.ts";
import type { ForgeCheck } from "./forge.ts";
import { quoted, UNTRUSTED_TEXT_NOTICE } from "./markdown.ts";
import { ownPull } from "./own_pull.ts";
import { badSetting, textSetting } from "./settings.ts";

type Outcome = { state: ForgeCheck["state"] | "none"; summary: string; failures: string };

const POLL_SECONDS = 15;
/** Harnesses give a command ten minutes at most. */
const MAX_WAIT_MS = 450_000;
const MAX_POLLS = 30;
/** Checks appear one by one after a push, so neither "none" nor "all passed" is believed at first sight. */
const POLLS_TO_BELIEVE = { failed: 1, passed: 2, none: 5, pending: Infinity };
const MAX_LOGS = 5;
const LINES_OF_A_LOG = 60;

export async function waitForChecks(
  { work, commit }: { work: Work; commit: string },
  context: BuiltinContext,
): Promise<BuiltinResult<Outcome>> {
  const seconds = Number(textSetting(context.config, "forge", "poll_seconds") || POLL_SECONDS);
  if (!(seconds > 0 && seconds <= 90)) {
    throw badSetting("forge.poll_seconds", "is not a number above 0 and up to 90", `Try ${POLL_SECONDS}`);
  }
  const { forge, number } = await ownPull(context, work);
  const until = Date.now() + MAX_WAIT_MS;
  const seen: string[] = [];
  for (;;) {
    const checks = await forge.checks(number, commit);
    const having = (state: ForgeCheck["state"]): ForgeCheck[] =>
      checks.filter((check) => check.state === state);
    const names = (state: ForgeCheck["state"]): string => someOf(having(state).map(({ name }) => name));
    const state = (["failed", "pending", "passed"] as const).find((state) => having(state).length) ?? "none";
    seen.push(`${state} ${checks.length}`);
    const believed = seen.length - 1 - seen.findLastIndex((sight) =>
          sight !== seen.at(-1)
        ) >= POLLS_TO_BELIEVE[state];
    if (believed) {
      const summary = state === "failed"
        ? `CI FAILED on ${short(commit)}: ${names("failed")}`
        : state === "passed"
        ? `CI passed on ${short(commit)}: ${counted(checks.length, "check")}`
        : `No CI reported on ${short(commit)}`;
      return { outputs: { state, summary, failures: await keepLogs(context, work, having("failed")) } };
    }
    if (seen.length >= MAX_POLLS || Date.now() + seconds * 1000 > until) {
      const summary = `CI has not finished on ${short(commit)}: ${names("pending")}`;
      return { outputs: { state: "pending", summary, failures: "" } };
    }
    await sleep(seconds * 1000);
  }
}

/** Gives the path of a page about them. Logs may hold secrets, so all stays where git does not look. */
async function keepLogs(context: BuiltinContext, { repo }: Work, failed: ForgeCheck[]): Promise<string> {
  if (!failed.length) return "";
  const folder = `.maestro/local/runs/${featureOf({}, context).slug}/ci/${repo}`;
  const sections = [`# Failed checks\n\n${UNTRUSTED_TEXT_NOTICE}`];
  for (const [index, { name, url, summary, log }] of failed.entries()) {
    sections.push(`## Check ${index + 1}`, quoted([name, url, summary].filter(Boolean).join("\n")));
    const text = index < MAX_LOGS &&
      await log?.().catch((error) => `The log could not be read: ${describeError(error)}`);
    if (!text) continue;
    const path = `${folder}/${index + 1}.log`;
    context.files.write(path, text);
    sections.push(
      `From its log, ${join(context.root, path)}:`,
      quoted(failureExcerpt(context, path, LINES_OF_A_LOG)),
    );
  }
  context.files.write(`${folder}/failures.md`, `${sections.join("\n\n")}\n`);
  return `${folder}/failures.md`;
}
