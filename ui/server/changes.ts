/**
 * The code that a gate is about. Such a gate shows an `evidence.md`, and the `evidence.json` beside that names
 * the repository, the two commits and the test log.
 *
 * @module
 */
import * as v from "valibot";
import { tryParseJson } from "../../engine/base/json.ts";
import { tryGit } from "../../engine/host/git.ts";
import { readText } from "../../engine/store/disk.ts";
import type { Project } from "../../engine/store/project.ts";
import { type CodeChange, EVIDENCE_FILE } from "../protocol.ts";
import { locateShown, tailOf } from "./shown.ts";

const MAX_PATCH_MB = 8;

const hash = v.pipe(v.string(), v.regex(/^[0-9a-f]{40,64}$/));
const EVIDENCE = v.object({
  repo: v.string(),
  repo_path: v.string(),
  base: hash,
  commit: hash,
  log: v.optional(v.string(), ""),
});

/** The form of a patch must not depend on the user's git config, and no program that it names may run. */
const DIFF = [
  ...["-c", "diff.suppressBlankEmpty=false", "-c", "diff.relative=false", "diff"],
  ...["--no-ext-diff", "--no-textconv", "--no-color", "--src-prefix=a/", "--dst-prefix=b/"],
  ...["--find-renames", "--submodule=short", "--ignore-submodules=none", "--unified=4"],
];

/** One change for each of the shown files that is evidence about code. */
export async function changesAmong(project: Project, shown: string[]): Promise<CodeChange[]> {
  const read = (path: string): string => {
    const real = locateShown(project, path);
    return (real && readText(real)) ?? "";
  };
  const changes: CodeChange[] = [];
  for (const path of shown.filter((one) => EVIDENCE_FILE.test(one))) {
    const facts = v.safeParse(EVIDENCE, tryParseJson(read(path.replace(/md$/, "json"))));
    if (!facts.success) continue;
    const { repo, base, commit, log } = facts.output;
    changes.push({
      path,
      repo,
      base,
      commit,
      evidence: read(path),
      // The file comes with a clone, so it is not trusted to name only a log.
      log: log.endsWith(".log") ? tailOf(project, log) : undefined,
      diff: await diffOf(project, facts.output),
    });
  }
  return changes;
}

async function diffOf(
  project: Project,
  { repo_path, base, commit }: v.InferOutput<typeof EVIDENCE>,
): Promise<CodeChange["diff"]> {
  const folder = project.files.locate(repo_path || ".");
  const result = folder ? await tryGit(project.root, folder, [...DIFF, base, commit, "--"]) : undefined;
  if (!result?.ok) {
    return {
      absent: `This checkout lacks commit ${commit.slice(0, 8)} or its base. Fetch the run's branch.`,
    };
  }
  return result.stdout.length > MAX_PATCH_MB * 2 ** 20
    ? { absent: `This diff is over ${MAX_PATCH_MB} MB. Read it in your editor.` }
    : { patch: `${result.stdout}\n` };
}
