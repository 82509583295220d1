// A feature's documents, committed to its branch.
import { type BuiltinContext, git, isAncestor, MaestroError, tryGit } from "../../../engine/pack.ts";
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

/** Whether `tip` is the commit that was checked, with at most the documents on top. */
export async function addsOnlyDocuments(
  root: string,
  feature: Feature,
  work: Work,
  checked: string,
  tip: string,
): Promise<boolean> {
  if (checked === tip) return true;
  const outside = ["--", ":/", `:(exclude)${documentsFolder(feature)}`];
  const changed = await changedFiles(root, work.repo_path, [checked, tip], outside);
  return changed?.length === 0 && await isAncestor(root, work.repo_path, checked, tip);
}

/** Commits those that the branch lacks. */
export async function commitDocuments(
  context: BuiltinContext,
  feature: Feature,
  work: Work,
  documents: Map<string, string>,
): Promise<void> {
  const { root, config } = context;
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
  const pattern = commitPattern(config, originOf(feature)?.ticket);
  const plain = `Add the design of ${feature.slug}`;
  // Under any other rule, the subject of a commit that passed it is the one text that is known to pass.
  const own = await git(root, folder, ["log", "--no-merges", "--format=%s", `${base}..HEAD`, "--"]);
  const subject =
    [plain, `docs: add the design of ${feature.slug}`, ...own.split("\n")].find((text) =>
      pattern?.test(text)
    ) ?? plain;
  const message = own.split("\n").includes(subject) ? `${subject}\n\n${plain}.` : subject;
  await git(root, folder, ["commit", "--quiet", "--message", message, "--only", "--", ...paths]);
}
