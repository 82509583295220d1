// What may be said of a commit, given what the steps beside this one found.
import { relative } from "pathe";
import {
  type BuiltinContext,
  type BuiltinResult,
  commitOf,
  git,
  includedFiles,
  isValues,
  MaestroError,
  repositoryAt,
  SKILL_FOLDERS,
  someOf,
  type State,
  toText,
  tryGit,
} from "../../../engine/pack.ts";
import { featureOf } from "../feature.ts";
import { coverageOf } from "../workspace/coverage.ts";
import { changedFiles } from "../workspace/history.ts";
import { commandsIn, type RepoCommands, repoCommands, sameCommands } from "../workspace/trusted_commands.ts";
import { describeCommandExit } from "./baseline.ts";
import { NOT_A_TEST_FAILURE } from "./checks.ts";
import { ranNoTests } from "./empty_run.ts";
import { type Evidence, evidenceLines, type Verdict, writeEvidence } from "./evidence.ts";
import { failureExcerpt } from "./log_excerpt.ts";
import { filesLosingTests } from "./lost_tests.ts";
import { sinceAsked } from "./since_asked.ts";
import { strayEdits } from "./stray_edits.ts";
import {
  type ChangedPath,
  changedTestConfig,
  changesOf,
  isTest,
  sizeOf,
  supportsTests,
} from "./test_files.ts";
import { folderOf, requireTip, type Work } from "./work.ts";

type Step = State["steps"][string];

/** By id. They are read from the run, so that a script which an overlay adds counts too. */
type Steps = Partial<Record<string, Step>>;

const LINES_AT_A_GATE = 9;

export async function judgeCommit(
  { work }: { work: Work },
  context: BuiltinContext,
): Promise<BuiltinResult<{ verdict: Verdict; evidence: string; evidence_file: string; commit: string }>> {
  const { root } = context;
  const steps = stepsBeside(context);
  const { pin, test, review, fix, baseline } = steps;
  const commit = toText(pin?.outputs.commit);
  const folder = await folderOf(context, work);
  await requireTip(context, work, commit);

  const commands = repoCommands(isValues(pin?.outputs.commands) ? pin.outputs.commands : {});
  const configured = repoCommands(commandsIn(context.config, work.repo));
  const changes = await changesOf(root, work, commit);
  const feature = featureOf({}, context);
  const inPlace = folder === work.repo_path;
  const scripts = scriptsRun(steps);
  const failed = scripts.find(([, { status }]) => status === "failed");
  const { missed, assumed } = await coverageOfChange(context, work, folder, commit, commands, changes);
  const [verdict, headline] = failed
    ? ["failing" as const, `FAILING: the ${failed[0]} command exits with an error`]
    : verdictOf(context, steps, commands, {
      missed,
      lost: await filesLosingTests(root, work, commit, changes),
    });
  const base = baseline?.outputs.status;
  const { repo, repo_path, branch } = work;
  const copied = inPlace || !scripts.length
    ? []
    : await includedFiles(root, (await repositoryAt(root, repo_path)).top);
  const evidence: Evidence = {
    repo,
    repo_path,
    branch,
    base: work.base,
    commit,
    verdict,
    headline: inPlace ? headline.replace(/^Verified/, "Verified in place") : headline,
    log: toText((failed?.[1] ?? test)?.outputs.log),
    commands: describeCommands(scripts, commands),
    in_place: inPlace,
    ...(verdict === "verified" && assumed.length > 0 && { assumed }),
    ...(copied.length > 0 && { copied }),
    ...(configured.test !== null && !sameCommands(configured, commands) && { unconfirmed: configured.test }),
    ...(test?.status === "failed" && (base === "green" || base === "red") && { baseline: base }),
    size: await sizeOf(root, work, commit),
    unreviewed: await unreviewedCommits(root, work),
    new_tests: newTests(changes, isCurrent(steps, steps.proof) ? steps.proof : undefined),
    touched_tests: changes.filter(({ path, status }) => status !== "added" && isTest(path)),
    test_config: await changedTestConfig(
      root,
      work,
      commit,
      changes,
      `${commands.setup} ${commands.test} ${commands.contract}`,
    ),
    ...(isCurrent(steps, review) && { review: toText(review.outputs.summary) }),
    ...(fix?.status === "done" &&
      { fixes: { count: pin!.visits - 1, summary: toText(fix.outputs.summary) } }),
    stray_edits: inPlace ? [] : await strayEdits(context, feature, { name: repo, path: repo_path }, commit),
  };
  // Output may hold secrets, so it goes to the gate and not into the tracked file.
  const cause = failed && evidence.log
    ? [failureExcerpt(context, evidence.log, LINES_AT_A_GATE), `The whole log: ${evidence.log}`]
    : [];
  const since = await sinceAsked(context, feature, work, commit);
  const text = [`${evidence.headline}.`, since, ...evidenceLines(evidence), ...cause].filter(Boolean).join(
    "\n",
  );
  return { outputs: { verdict, evidence: text, evidence_file: writeEvidence(feature, evidence), commit } };
}

function stepsBeside({ run }: BuiltinContext): Steps {
  if (!run) throw new MaestroError("usage", "This built-in works on a run");
  const prefix = run.step.slice(0, run.step.lastIndexOf("/") + 1);
  return Object.fromEntries(
    Object.entries(run.state.steps).filter(([path]) => path.startsWith(prefix))
      .map(([path, step]) => [path.slice(prefix.length), step] as const).filter(([id]) => !id.includes("/")),
  );
}

/** Whether a step ran on the commit that is pinned now. A loop keeps the results of its earlier laps. */
function isCurrent({ pin }: Steps, step: Step | undefined): step is Step {
  const ended = step?.status === "done" || step?.status === "failed";
  return ended && (step.started_at_ms ?? 0) >= (pin?.started_at_ms ?? 0);
}

function scriptsRun(steps: Steps): [string, Step][] {
  return Object.entries(steps).flatMap(([id, step]): [string, Step][] =>
    step?.node_type === "script" && id !== "proof" && isCurrent(steps, step) ? [[id, step]] : []
  );
}

function describeCommands(scripts: [string, Step][], { setup, test, contract }: RepoCommands): string[] {
  const described = scripts.map(([id, { outputs: { exit_code }, reason }]) => {
    const command = id === "test" ? test : id === "contract" ? contract : undefined;
    if (typeof exit_code !== "number") return `the step "${id}" could not start: ${reason}`;
    return command
      ? describeCommandExit(exit_code, setup, command)
      : `the step "${id}" exited with ${exit_code}`;
  });
  const wasSetUp = setup && scripts.length && !/failed, so|could not start/.test(described[0]);
  return wasSetUp ? [describeCommandExit(0, "", setup), ...described] : described;
}

/**
 * The verdict on a commit whose scripts have not failed.
 *
 * @param gaps The files that no command covers, and those that have lost tests.
 */
function verdictOf(
  { files }: BuiltinContext,
  steps: Steps,
  commands: RepoCommands,
  gaps: { missed: string[]; lost: string[] },
): [Verdict, string] {
  const { pin, test, contract, review } = steps;
  const passed = (step: Step | undefined): step is Step => isCurrent(steps, step) && step.status === "done";
  if (!passed(review)) return ["blocked", "BLOCKED: it has not been reviewed"];
  if (review.outputs.blocking) return ["blocked", "BLOCKED: the review has findings that were not fixed"];
  const { skill } = review;
  if (skill && !SKILL_FOLDERS.some((folder) => files.kind(`${folder}/${skill}/SKILL.md`) === "file")) {
    return [
      "unverified",
      `UNVERIFIED: the review does not count, since its skill "${skill}" is not installed`,
    ];
  }
  if (!passed(test)) {
    const why = commands.test ? "the tests were not run" : "there is no test command";
    return ["unverified", `UNVERIFIED: ${why}; the review found no blocker`];
  }
  if (ranNoTests({ files }, toText(test.outputs.log))) {
    return ["unverified", "UNVERIFIED: the test command exited with 0, but says that it ran no test"];
  }
  if (pin?.status !== "done") {
    return ["unverified", "UNVERIFIED: the checkout held work that was not committed"];
  }
  const edited = [test, ...passed(contract) ? [contract] : []].flatMap(({ outputs }) => outputs.edited ?? [])
    .map(toText);
  if (edited.length) {
    return ["unverified", `UNVERIFIED: the tests passed, but ${someOf(edited)} changed during the checks`];
  }
  const { missed, lost } = gaps;
  if (lost.length) {
    return [
      "unverified",
      `UNVERIFIED: the tests passed, but some were removed or skipped in ${someOf(lost)}`,
    ];
  }
  if (missed.length) {
    return ["unverified", `UNVERIFIED: the tests passed, but no command covers ${someOf(missed)}`];
  }
  const contracts = passed(contract) ? ", the contract check passed," : "";
  return ["verified", `Verified: the tests passed${contracts} and the review found no blocker`];
}

async function coverageOfChange(
  context: BuiltinContext,
  { repo_path, base }: Work,
  folder: string,
  commit: string,
  { test, covers }: RepoCommands,
  changes: ChangedPath[],
): ReturnType<typeof coverageOf> {
  const { prefix } = await repositoryAt(context.root, repo_path);
  const vouched = new Set(
    covers.length ? await changedFiles(context.root, repo_path, [base, commit], ["--", ...covers]) : [],
  );
  const paths = changes.filter(({ path }) => !vouched.has(path)).map(({ path }) =>
    relative(`/${prefix}`, `/${path}`)
  );
  const { missed, assumed } = await coverageOf(context, folder, test ?? "", paths);
  // Nobody expects a test of a test, or of a manifest.
  return { missed, assumed: assumed.filter((path) => !isTest(path) && !supportsTests(path)) };
}

function newTests(changes: ChangedPath[], proof: Step | undefined): Evidence["new_tests"] {
  if (!changes.some(({ path, added }) => added && isTest(path))) return "none";
  const code = proof?.outputs.exit_code;
  if (typeof code !== "number" || NOT_A_TEST_FAILURE.includes(code)) return "not tried";
  return code ? "fail without" : "pass without";
}

/** Where work is usually merged. The first that exists is taken. */
const DEFAULT_BRANCHES = [
  "origin/HEAD",
  "origin/main",
  "origin/master",
  "main",
  "master",
  "trunk",
  "develop",
];

async function unreviewedCommits(root: string, { repo_path, base }: Work): Promise<Evidence["unreviewed"]> {
  for (const name of DEFAULT_BRANCHES) {
    if (!await commitOf(root, repo_path, name)) continue;
    const range = [`${name}..${base}`, "--"];
    const count = Number(await git(root, repo_path, ["rev-list", "--count", ...range]));
    if (!count) return undefined;
    const [log, target, holder] = await Promise.all([
      git(root, repo_path, ["log", "-3", "--format=%h %s", ...range]),
      tryGit(root, repo_path, ["rev-parse", "--abbrev-ref", name]),
      git(root, repo_path, [
        "for-each-ref",
        "--count=1",
        "--format=%(refname:short)",
        `--points-at=${base}`,
        "refs/heads",
      ]),
    ]);
    const subjects = [
      ...log.split("\n"),
      ...count > 3 ? ["…"] : [],
      ...holder ? [`all on ${holder}`] : [],
    ];
    return { target: target.stdout || name, count, subjects };
  }
}
