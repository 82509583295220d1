// What a branch has gained since a person was last asked about it.
import { type BuiltinContext, own, tryGit } from "../../../engine/pack.ts";
import type { Feature } from "../feature.ts";
import { short } from "../workspace/history.ts";
import { evidenceFile } from "./evidence.ts";
import type { Work } from "./work.ts";

interface Judged {
  commit: string;
  /** How many decisions the run held then. */
  decisions: number;
  /** The last commit that a person was asked about. */
  asked?: string;
}

/** Notes that a commit was judged. Gives a line for the gate, which is empty the first time. */
export async function sinceAsked(
  { root, run }: BuiltinContext,
  feature: Feature,
  { repo, repo_path }: Work,
  commit: string,
): Promise<string> {
  const name = `repos/${repo}/judged.json`;
  const earlier = feature.read<Judged>(name);
  const gates = run?.state.gates ?? [];
  const pages = [evidenceFile(repo, "md"), "release.json"].map((page) => feature.path(page));
  const wasAsked = earlier &&
    gates.slice(earlier.decisions).some(({ shown }) => pages.some((page) => own(shown, page)));
  // Fewer decisions than before mean that the run was started over.
  const asked = wasAsked
    ? earlier.commit
    : earlier && earlier.decisions <= gates.length
    ? earlier.asked
    : undefined;
  feature.write(name, { commit, decisions: gates.length, asked });
  if (!asked) return "";
  const { ok, stdout } = await tryGit(root, repo_path, [
    "diff",
    "--shortstat",
    "--end-of-options",
    asked,
    commit,
    "--",
  ]);
  const how = stdout.trim()
    ? `${stdout.trim()} (git diff ${short(asked)} ${short(commit)})`
    : "nothing has changed";
  return ok ? `- Since you were last asked: ${how}` : "";
}
