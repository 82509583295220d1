import { commitOf, tryGit } from "../../../engine/host/git.ts";
import { sourcesOf } from "../../../engine/operations/compile.ts";
import { sharedPath } from "../../../engine/run/ledger/files.ts";
import { RUNS_FOLDER } from "../../../engine/run/state.ts";
import { commandLine } from "../../../engine/run/tasks/launch.ts";
import { editedFiles } from "../../../engine/runtime/frozen_plan.ts";
import { compilesTo } from "../../../engine/runtime/same_plan.ts";
import type { Project } from "../../../engine/store/project.ts";
import { compile } from "../../../engine/workflow/compile.ts";
import { NOT_INSTALLED } from "../../../engine/workflow/lint/installed.ts";
import { locateWorkflow, workflowIds } from "../../../engine/workflow/locate.ts";
import { peekAtRun } from "../live_runs.ts";
import { type DoctorFinding, failure, fine, problem, some, warning } from "./finding.ts";
import { REPOS_FOLDER } from "../../../workflows/builtins/repos_folder.ts";

export async function checkConfig(project: Project): Promise<DoctorFinding[]> {
  await project.config();
  return [];
}

export function checkWorkflows(project: Project): DoctorFinding[] {
  const sources = sourcesOf(project);
  const files = workflowIds(sources).map((id) => locateWorkflow(id, sources)!.file);
  const findings = new Map<string, DoctorFinding>();
  for (const file of files) {
    // A fault in a child is met again through each workflow that includes it.
    const { problems } = compile(file, sources);
    for (const { file, line, message } of problems.filter(({ code }) => code === NOT_INSTALLED)) {
      findings.set(message, warning(`${file}:${line}: ${message}`, "Install it, or correct the name."));
    }
    const error = problems.find(({ level }) => level === "error");
    if (!error) continue;
    const message = `${error.file}:${error.line}:${error.column}: ${error.message}`;
    findings.set(message, problem(message, `\`maestro validate ${error.file}\` lists every fault.`));
  }
  return findings.size > 0 ? [...findings.values()] : [fine(`Valid workflows: ${files.length}`)];
}

export async function checkRuns(project: Project): Promise<DoctorFinding[]> {
  const findings: DoctorFinding[] = [];
  const slugs = project.slugs();
  for (const slug of slugs) {
    try {
      const { ledger, plan } = await peekAtRun(project, slug);
      const changed = plan ? editedFiles(ledger, plan) : [];
      if (!plan || changed.length === 0 || await compilesTo(project, plan)) continue;
      const gone = changed.filter((file) => project.files.kind(file) === "missing");
      const [cause, advice] = gone.length > 0
        ? [
          `it cannot find ${some(gone)}`,
          "Restore that from git, or with `maestro install` if it is the pack's.",
        ]
        : [
          `${some(changed)} changed after it began`,
          `To go on under the new text: maestro rebase --slug ${slug}`,
        ];
      findings.push(problem(`Run "${slug}" is halted: ${cause}`, advice));
    } catch (error) {
      findings.push(failure(error));
    }
  }
  return findings.length > 0 ? findings : [fine(`Readable runs: ${slugs.length}`)];
}

export async function checkRepository({ root, files }: Project): Promise<DoctorFinding[]> {
  const refusal = await tryGit(root, ".", ["rev-parse", "--git-dir"]).catch(() => undefined);
  if (refusal?.stderr.includes("dubious ownership")) {
    const trust = commandLine(["git", "config", "--global", "--add", "safe.directory", root]);
    return [
      problem(
        "git refuses this repository, since another user owns it",
        `Make it yours with chown or, if you trust its owner, run: ${trust}`,
      ),
    ];
  }
  // A missing git has a finding of its own, and an umbrella workspace works in the repositories below it.
  const isReady = await commitOf(root, ".", "HEAD").catch(() => true) || files.list(REPOS_FOLDER).length > 0;
  return isReady ? [] : [warning(
    "This is not a git repository with a commit, which worktrees and the pack need",
    "Run `git init` if need be, and make a first commit.",
  )];
}

export async function checkTracking({ root }: Project): Promise<DoctorFinding[]> {
  const ledger = `${sharedPath("any", "records")}/0001-any-any.jsonl`;
  const ignored = await tryGit(root, ".", ["check-ignore", "--no-index", ledger]).catch(() => undefined);
  if (!ignored?.ok) return [];
  return [
    warning(`git ignores ${RUNS_FOLDER}, so no other clone can resume a run`, "Take it out of .gitignore."),
  ];
}
