// Judges a round of QA by exit codes, and by whether the code under test stayed the code that was merged.
import {
  type Builtin,
  type BuiltinResult,
  commitOf,
  type Json,
  someOf,
  type Values,
} from "../../../engine/pack.ts";
import { featureOf } from "../feature.ts";
import { readSealed } from "../stored.ts";
import { short, uncommitted } from "../workspace/history.ts";
import { describeConflict, type MergedRepo } from "./merge.ts";
import { INTEGRATION, mayRun, QA_REPORT, QA_RESULT, unconfirmedFiles, wereConfirmed } from "./qa_files.ts";

export interface QaResult {
  passed: boolean;
  evidence: string;
  /** The verified commit of each repository that was tested. */
  commits: Record<string, string>;
}

type QaOutcome = { passed: boolean; evidence: string; repos: string[] };

export const judgeQa: Builtin<
  {
    slug?: string;
    sha256: string;
    failures?: Json[];
    choice?: string;
    acceptance?: string;
    log?: string;
    suspects?: Json[];
    summary?: string;
  },
  QaOutcome
> = async (args, context) => {
  const { files, root } = context;
  const feature = featureOf(args, context);
  const { repos } = readSealed<{ repos: MergedRepo[] }>(files, feature.path(INTEGRATION), args.sha256);
  const names = repos.map(({ name }) => name);
  const judged = (passed: boolean, evidence: string, blamed: string[] = []): BuiltinResult<QaOutcome> => {
    const commits = Object.fromEntries(repos.map(({ name, commit }) => [name, commit]));
    feature.write(QA_RESULT, { passed, evidence, commits });
    return { outputs: { passed, evidence, repos: blamed } };
  };

  const conflicted = repos.filter(({ conflicts }) => conflicts.length);
  if (conflicted.length) {
    const evidence = conflicted.map((repo) =>
      `${describeConflict(repo)}. ` +
      "Merge that commit into the feature branch, keeping the intent of both sides."
    );
    return judged(false, evidence.join("\n"), conflicted.map(({ name }) => name));
  }
  const failures = (args.failures ?? []) as { item: Values; error: string }[];
  if (failures.length) {
    const broken = repos.filter(({ name }) => failures.some(({ item }) => item.name === name));
    const evidence = broken.map(({ name, target }, index) =>
      `${name} fails once commit ${target} is merged in, so merge it and fix that. ${failures[index].error}`
    );
    return judged(false, evidence.join("\n"), broken.map(({ name }) => name));
  }
  for (const { name, folder, merged } of repos) {
    const edited = await uncommitted(root, folder, ["--untracked-files=no"]);
    if (!edited.length && await commitOf(root, folder, "HEAD") === merged) continue;
    return {
      outputs: { passed: false, evidence: "", repos: [] },
      complaints: [`The code of ${name} was changed during QA, so that round does not count`],
    };
  }
  // The choice outlasts its round, and a later one that finds the command in the config asks nobody.
  if (args.choice === "skip" && !mayRun(context, feature)) {
    return judged(true, "UNVERIFIED: the acceptance tests were not run");
  }
  const unconfirmed = unconfirmedFiles(context, feature);
  if (unconfirmed.length) {
    const files = someOf(unconfirmed);
    const complaint = `${files} changed after the tests were confirmed, so that round does not count`;
    return {
      outputs: { passed: false, evidence: "", repos: [] },
      complaints: [`${complaint}: have the script keep its output in a temporary folder`],
    };
  }
  if (args.acceptance === "done") {
    const targets = repos.map(({ name, target }) => `${name} at ${short(target)}`).join(", ");
    const which = wereConfirmed(context, feature)
      ? "that you confirmed"
      : `in ${feature.path("qa")}/, which an agent wrote and you have not been shown,`;
    const said = args.summary ? `. Their author says: ${args.summary}` : "";
    return judged(true, `The acceptance tests ${which} passed, merged with ${targets}${said}`);
  }
  const suspects = names.filter((name) => args.suspects?.includes(name));
  const log = args.log ?? "its output";
  const evidence = `The acceptance script failed. See ${feature.path(QA_REPORT)} and ${log}`;
  return judged(false, evidence, suspects.length ? suspects : names);
};
