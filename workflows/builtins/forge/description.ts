// The title and body of a pull request.
import { type BuiltinContext, type GateDecision, git, type Via } from "../../../engine/pack.ts";
import { type Evidence, evidenceFile, evidenceLines } from "../delivery/evidence.ts";
import type { BuildManifest } from "../delivery/manifest.ts";
import { isTest } from "../delivery/test_files.ts";
import type { Work } from "../delivery/work.ts";
import type { Feature } from "../feature.ts";
import { short } from "../workspace/history.ts";
import { commitPattern } from "./conventions.ts";
import { documentsFolder } from "./documents.ts";
import { livingDocsCommit } from "./living_docs.ts";
import { inert, quoted } from "./markdown.ts";
import { originOf } from "./origin.ts";
import { publicText } from "./public_text.ts";
import { isOnlyAnIssue } from "./references.ts";

export interface Subject {
  work: Work;
  /** The commit that a person decided on, and the one that was last checked. */
  accepted: string;
  checked: string;
  summary?: string;
  /** What else is established, such as that a test failed before the fix. */
  proof?: string;
  documents: string[];
}

const MAX_TITLE = 200;
const MAX_COMMITS = 20;
/** Keeps the whole under GitHub's 65,536 characters. */
const MAX_SECTION = 8000;

const CHANNELS: Record<Exclude<Via, "lead">, string> = {
  hook: "in the agent's question dialog",
  mcp: "in a form",
  ui: "in Maestro's builder",
  tty: "in a terminal",
};

export async function describePull(
  context: BuiltinContext,
  feature: Feature,
  subject: Subject,
): Promise<{ title: string; body: string }> {
  const { work, summary, proof, documents } = subject;
  // The decision and the checks are about the commit below the living docs.
  const docs = livingDocsCommit(feature);
  const [accepted, checked] = [subject.accepted, subject.checked].map((commit) =>
    commit === docs?.commit ? docs.parent : commit
  );
  const { root, config, run } = context;
  const { issue, ticket = "", words = "" } = originOf(feature) ?? {};
  const read = (name: string): string => feature.files.read(feature.path(name))?.trim() ?? "";
  const log = await git(root, work.repo_path, [
    "log",
    "--reverse",
    "--no-merges",
    "--name-only",
    "--format=%x00%s",
    `${work.base}..${checked}`,
    "--",
  ]);
  const commits = log.split("\0").slice(1).map((entry) => entry.split("\n").filter(Boolean));
  const [main = work.branch] = commits.find(([, ...paths]) => !paths.every(isTest)) ?? commits[0] ?? [];
  // A squash makes the title a commit's subject, so it follows the team's rule.
  const title = issue && (commitPattern(config, ticket)?.test(issue.title) ?? true) ? issue.title : main;

  const clean = (text = ""): string => inert(publicText(context, text).trim().slice(0, MAX_SECTION));
  const section = (heading: string, ...parts: (string | false | undefined)[]): string[] =>
    parts.some(Boolean) ? [`## ${heading}`, ...parts.flatMap((part) => part || [])] : [];
  const folded = (heading: string, text: string): string =>
    text && `<details><summary>${heading}</summary>\n\n${quoted(clean(text))}\n\n</details>`;
  const evidence = feature.read<Evidence>(evidenceFile(work.repo, "json"));
  const { qa, repositories = [work], deferred = [] } =
    feature.read<BuildManifest & { qa: string }>("release.json") ?? {};
  const closes = repositories.length + deferred.length === 1;
  // The request of `feature` or `sdlc-main` is in its folder, and `words` only point there.
  const why = documents.length ? read("requirement/request.md") : words;
  const body = [
    ...section(
      "What",
      summary && quoted(clean(summary)),
      clean(commits.slice(0, MAX_COMMITS).map(([text]) => `- ${text}`).join("\n")),
    ),
    ...section(
      "Why",
      issue ? `${closes ? "Closes" : "Part of"} ${issue.url}` : ticket && `Ticket: ${clean(ticket)}`,
      why && !isOnlyAnIssue(why) && quoted(clean(why)),
    ),
    ...section(
      "Evidence",
      evidence?.commit === checked
        ? clean([`**${evidence.headline}**\n`, ...evidenceLines({ ...evidence, stray_edits: [] })].join("\n"))
        : `There is no record of checks on ${short(checked)}.`,
      proof && clean(proof),
      qa && clean(`QA, on ${short(accepted)}: ${qa}`),
      documents.length > 0 &&
        `Maestro added the documents in \`${documentsFolder(feature)}/\` in a commit of their own.`,
      subject.accepted === docs?.commit &&
        `An agent updated the living docs in ${short(docs.commit)}, after the decision to open this.`,
    ),
    ...section(
      "Decisions",
      clean(run?.state.gates.map(describeDecision).join("\n")),
      accepted !== checked &&
        `The decision to open this was about ${short(accepted)}. Later commits merge the base or answer CI.`,
    ),
    ...section(
      "Design",
      clean(documents.map((name) => `- \`${documentsFolder(feature)}/${name}\``).join("\n")),
      folded("Acceptance criteria", read("criteria.md")),
      folded("Answers and requests", read("decisions.md")),
    ),
  ];
  return { title: publicText(context, title).slice(0, MAX_TITLE), body: body.join("\n\n") };
}

function describeDecision({ step, option, via, at, input }: GateDecision): string {
  const who = via === "lead" ? "the lead agent reported the choice" : `a person, ${CHANNELS[via]}, chose`;
  return `- ${at.slice(0, 10)}, at \`${step}\`: ${who} \`${option}\`${
    input ? `: "${input.replace(/\s+/g, " ")}"` : ""
  }`;
}

/** A description with this run's part replaced. What people wrote around that stays. */
export function withOwnPart(description: string, { slug }: Feature, part: string): string {
  const [begin, end] = [`<!-- maestro:${slug} -->`, `<!-- /maestro:${slug} -->`];
  const [from, to] = [description.indexOf(begin), description.lastIndexOf(end)];
  const marked = `${begin}\n\n${part}\n\n${end}`;
  return from >= 0 && to > from
    ? description.slice(0, from) + marked + description.slice(to + end.length)
    : [description.trim(), marked].filter(Boolean).join("\n\n");
}
