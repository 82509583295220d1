// How a team names its branches and words its commits.
import { escapeRegExp, git, someOf, type Values } from "../../../engine/pack.ts";
import type { Work } from "../delivery/work.ts";
import { badSetting, textSetting } from "./settings.ts";

/** The name that `conventions.branch` gives. With no ticket, that part and its separator are left out. */
export function branchName(config: Values, parts: { kind: string; slug: string; ticket: string }): string {
  const pattern = textSetting(config, "conventions", "branch") || "{kind}/{slug}";
  const unknown = /\{(?!(?:kind|slug|ticket)\})[^}]*\}/.exec(pattern);
  if (unknown) throw badSetting("conventions.branch", `has ${unknown[0]}`, "Use {kind}, {slug} and {ticket}");
  const ticket = parts.ticket.replace(/[^\w-]+/g, "-").replace(/^-|-$/g, "");
  return (ticket ? pattern : pattern.replace(/\{ticket\}[-_/]/g, "").replace(/[-_/]?\{ticket\}/g, ""))
    .replaceAll("{kind}", parts.kind).replaceAll("{slug}", parts.slug).replaceAll("{ticket}", ticket) ||
    parts.slug;
}

/** What a commit's subject must match, if the team has a rule. */
export function commitPattern(config: Values, ticket = ""): RegExp | undefined {
  const pattern = textSetting(config, "conventions", "commit");
  const literal = escapeRegExp(ticket) || "\\S+";
  try {
    return pattern ? new RegExp(pattern.replaceAll("{ticket}", () => literal)) : undefined;
  } catch {
    throw badSetting(
      "conventions.commit",
      "is not a regular expression",
      "Write one such as '^(feat|fix): '",
    );
  }
}

/** A complaint about the branch's own commits. Those that are pushed or on another branch cannot be reworded. */
export async function misnamedCommits(root: string, work: Work, pattern?: RegExp): Promise<string | false> {
  if (!pattern) return false;
  const others = [work.base, "--remotes", `--exclude=${work.branch}`, "--branches"];
  const log = ["log", "--no-merges", "--format=%s", `refs/heads/${work.branch}`, "--not", ...others, "--"];
  const wrong = (await git(root, work.repo_path, log)).split("\n").filter((subject) =>
    subject && !pattern.test(subject)
  );
  return wrong.length > 0 &&
    `The subject of each commit must match ${pattern}. These are not pushed, so reword them: ` +
      someOf(wrong.map((subject) => JSON.stringify(subject)));
}
