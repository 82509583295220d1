/**
 * Which checkout an isolated step asks for, and which branches a run has worked on.
 *
 * @module
 */
import { own, type Values } from "../../base/json.ts";
import { escapeRegExp } from "../../base/text.ts";
import { renderValue, toText } from "../../workflow/templates/template.ts";
import type { Patch } from "../change.ts";
import { lookupAt } from "../lookup.ts";
import type { Run } from "../run.ts";
import { type Place, scopeInParent } from "../scope.ts";
import type { State, StepEntry } from "../state.ts";

export interface WorktreeRequest {
  /** A folder of the repository, relative to the project. */
  repo: string;
  branch: string;
  /** Where a new branch starts. @default "HEAD" */
  base?: string;
  /** A branch that a new one starts from instead, if it exists. */
  from?: string;
  /** The path of its checkout, if the run has worked on the branch. It is then never made anew. */
  earlier?: string;
  /** The last commit that the run saw there. A remote's branch that was pushed before it will not do. */
  holds?: string;
  /** A remote's branch of this name is not this work, and is not taken up. */
  fresh?: boolean;
  /** The workflow named no branch, so work in place stays on the user's. */
  unnamed?: boolean;
  /** For Maestro's own use: a linked worktree, whatever the config says. */
  apart?: boolean;
}

/** What an isolated step asks for: a branch's checkout or, for a script, one of `commit` alone. */
export interface Isolation extends WorktreeRequest {
  commit?: string;
  /** The step that names the checkout: this one, or a subworkflow around it. */
  owner: string;
}

/** The step whose `isolate` applies here. */
function isolatingPlace(run: Run, place: Place): Place | undefined {
  if (place.node.type !== "agent" && place.node.type !== "script") return undefined;
  if (place.node.isolate) return place;
  for (const start of [place.scope, scopeInParent(run)]) {
    for (let owner = start?.owner; owner; owner = owner.scope.owner) {
      if (owner.node.type === "subworkflow" && owner.node.isolate) return owner;
    }
  }
}

export function isIsolated(run: Run, place: Place): boolean {
  return isolatingPlace(run, place) !== undefined;
}

export function isolationOf(run: Run, place: Place): Isolation | undefined {
  const owner = isolatingPlace(run, place);
  if (!owner) return undefined;
  const { state } = run;
  const { node, path } = owner;
  // In a child run, the subworkflow around its map belongs to the parent.
  const inParent = node.type === "subworkflow" && !own(state.frames, path);
  const inputs = node.type === "subworkflow"
    ? own(state.frames, path)?.inputs ?? state.inputs
    : renderValue("inputs" in node && node.inputs || {}, lookupAt(run, place)) as Values;
  const named = toText(inputs.branch);
  const slug = inParent ? toText(state.inputs.slug) : state.slug;
  const branch = named ? ownBranch(state, named) : `maestro/${slug}/${path.replace(/[/[\]]+/g, "-")}`;
  return {
    owner: path,
    repo: toText(inputs.repo_path) || ".",
    branch,
    base: run.entry(path)?.worktree?.base ?? (toText(inputs.base) || undefined),
    ...(named ? named !== branch && { from: named } : { unnamed: true }),
    ...(node.type === "script" && own(node.inputs, "commit") !== undefined &&
      { commit: toText(inputs.commit) }),
  };
}

/** The branch that stands for a named one in this run. A fork shares none with the run that it came from. */
export function ownBranch({ slug, run: { forked } }: Readonly<State>, branch: string): string {
  if (!forked) return branch;
  return own(forked, branch) ?? (withSlug(branch, slug, "") === undefined ? `${branch}-${slug}` : branch);
}

/** A branch's name with another slug in it; `undefined` if it has no such word. */
export function withSlug(branch: string, slug: string, other: string): string | undefined {
  const word = new RegExp(`(?<=^|/)${escapeRegExp(slug)}(?=$|[/-])`, "g");
  const last = [...branch.matchAll(word)].at(
    branch.startsWith(`maestro/${slug}/`) && slug !== "maestro" ? 0 : -1,
  );
  return last && branch.slice(0, last.index) + other + branch.slice(last.index + slug.length);
}

/** One use of a branch by a step. */
export interface BranchUse {
  repo: string;
  branch: string;
  base: string;
  path: string;
  /** Where the branch stood then. */
  tip?: string;
  /** Whether the run made the branch, rather than found it. */
  made: boolean;
}

/** What a step, or a change to one, says of a branch. A built-in that opens one gives the inputs that choose it. */
export function branchUseOf(entry: Patch<StepEntry> | null | undefined): BranchUse | undefined {
  const { worktree, outputs } = entry ?? {};
  if (worktree) return { ...worktree, made: worktree.made ?? worktree.branch.startsWith("maestro/") };
  const { repo_path, branch, base, folder, work } = outputs ?? {};
  if (!work || ![repo_path, branch, base, folder].every((value) => typeof value === "string")) {
    return undefined;
  }
  return {
    repo: toText(repo_path),
    branch: toText(branch),
    base: toText(base),
    path: toText(folder),
    made: true,
  };
}
