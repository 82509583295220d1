// A feature's documents, committed to its branch.
import {
  type BuiltinContext,
  CONFIG_FILE,
  git,
  isAncestor,
  MaestroError,
  RUNS_FOLDER,
  tryGit,
} from "../../../engine/pack.ts";
import { openWork, type Work } from "../delivery/work.ts";
import type { Fold } from "../design/fold.ts";
import type { Feature } from "../feature.ts";
import { changedFiles } from "../workspace/history.ts";
import { commitPattern } from "./conventions.ts";
import { originOf } from "./origin.ts";

export function documentsFolder({ slug }: Feature): string {
  return `docs/features/${slug}`;
}

/** By the name that each gets: the sealed design of `sdlc-main`, or the approved plan of `feature`. */
export async function documentsOf(feature: Feature): Promise<Map<string, string>> {
  const { FINAL, FOLD } = await import("../design/fold.ts");
  const sealed = feature.read<Fold>(FOLD)?.files;
  const documents = new Map<string, string>();
  for (const name of sealed ? Object.keys(sealed) : ["plan.md"]) {
    const source = sealed ? FINAL + name : name;
    if (sealed && feature.hash(source) !== sealed[name]) {
      throw new MaestroError("transition", `${feature.path(source)} has changed since it was sealed`);
    }
    const text = feature.files.read(feature.path(source));
    if (text !== undefined) documents.set(name, text);
  }
  return documents;
}

/** What runs leave for their team to commit, the commands that a person confirmed included. No test reads it. */
const RUN_RECORDS = [RUNS_FOLDER, CONFIG_FILE, ".maestro/memory", ".maestro/index"];

/** Whether `tip` is the commit that was checked, with at most the documents, and the base's run records, on top. */
export async function isAsChecked(
  root: string,
  feature: Feature,
  work: Work,
  checked: string,
  tip: string,
): Promise<boolean> {
  if (checked === tip) return true;
  const since = async (from: string, paths: string[]): Promise<string[] | undefined> =>
    await changedFiles(root, work.repo_path, [from, tip], ["--", ...paths]);
  const [rest, records, ownRecords] = await Promise.all([
    since(checked, [":/", ...[documentsFolder(feature), ...RUN_RECORDS].map((path) => `:(exclude)${path}`)]),
    since(checked, RUN_RECORDS),
    since(work.base, RUN_RECORDS).then((paths) => new Set(paths)),
  ]);
  return rest?.length === 0 && !records?.some((path) => ownRecords.has(path)) &&
    await isAncestor(root, work.repo_path, checked, tip);
}

/** Commits those that the branch lacks. */
export async function commitDocuments(
  context: BuiltinContext,
  feature: Feature,
  work: Work,
  documents: Map<string, string>,
): Promise<void> {
  const { root } = context;
  const { repo, repo_path, branch, base } = work;
  const due: [string, string][] = [];
  for (const [name, input] of documents) {
    const path = `${documentsFolder(feature)}/${name}`;
    const blob = await git(root, repo_path, ["hash-object", "-w", "--stdin", `--path=${path}`], { input });
    const held = await tryGit(root, repo_path, [
      "rev-parse",
      "-q",
      "--verify",
      `refs/heads/${branch}:./${path}`,
    ]);
    if (held.stdout !== blob) due.push([path, blob]);
  }
  if (!due.length) return;
  const { folder } = await openWork(context, { name: repo, path: repo_path }, { branch, base });
  const prefix = await git(root, folder, ["rev-parse", "--show-prefix"]);
  for (const [path, blob] of due) {
    await git(root, folder, ["update-index", "--add", "--cacheinfo", `100644,${blob},${prefix}${path}`]);
  }
  const paths = due.map(([path]) => path);
  await git(root, folder, ["checkout-index", "--force", "--", ...paths]);
  await commitPaths(context, feature, { ...work, folder }, paths, `Add the design of ${feature.slug}`);
}

/** Commits files that git tracks, under the subject `plain` or else one that the team's rule admits. */
export async function commitPaths(
  { root, config }: BuiltinContext,
  feature: Feature,
  { folder, base }: Work,
  paths: string[],
  plain: string,
): Promise<void> {
  const pattern = commitPattern(config, originOf(feature)?.ticket);
  const conventional = `docs: ${plain[0].toLowerCase()}${plain.slice(1)}`;
  // Under any other rule, the subject of a commit that passed it is the one text that is known to pass.
  const own = (await git(root, folder, ["log", "--no-merges", "--format=%s", `${base}..HEAD`, "--"])).split(
    "\n",
  );
  const subject = [plain, conventional, ...own].find((text) => pattern?.test(text)) ?? plain;
  const message = own.includes(subject) ? `${subject}\n\n${plain}.` : subject;
  await git(root, folder, [
    "--literal-pathspecs",
    "commit",
    "--quiet",
    "--message",
    message,
    "--only",
    "--",
    ...paths,
  ]);
}
