// All that is known of one commit, and its wording: once for gates, pull requests and the page.
import { counted, someOf } from "../../../engine/pack.ts";
import type { Feature } from "../feature.ts";
import { short } from "../workspace/history.ts";
import type { ChangedPath } from "./test_files.ts";

export type Verdict = "verified" | "unverified" | "failing" | "blocked";

export interface Evidence {
  repo: string;
  repo_path: string;
  branch: string;
  base: string;
  commit: string;
  verdict: Verdict;
  headline: string;
  /** The log of what failed, or else of the tests. It stays on the machine that ran them. */
  log: string;
  /** A sentence for each command, with its exit code. */
  commands: string[];
  in_place: boolean;
  /** Changed files that the test command is taken to cover, though nothing in it shows that. */
  assumed?: string[];
  /** The ignored files that the clean checkout was given. The result may rest on them. */
  copied?: string[];
  /** The config's test command, when it is not the one that was trusted and run. */
  unconfirmed?: string;
  baseline?: "green" | "red";
  size: { files: number; added: number; removed: number };
  /** Commits below the base that `target`, the default branch, lacks. */
  unreviewed?: { target: string; count: number; subjects: string[] };
  new_tests: "none" | "fail without" | "pass without" | "not tried";
  /** Tests that were there before. */
  touched_tests: ChangedPath[];
  test_config: string[];
  review?: string;
  fixes?: { count: number; summary: string };
  stray_edits: string[];
}

const NEW_TESTS: Record<Evidence["new_tests"], string> = {
  none: "No test file was added or extended",
  "fail without": "The new tests fail without the change",
  "pass without": "The new tests PASS WITHOUT the change, so they do not show that it works",
  "not tried": "Whether the new tests fail without the change is not known",
};

export function evidenceFile(repo: string, extension: "md" | "json"): string {
  return `repos/${repo}/evidence.${extension}`;
}

/** The facts below the headline, each a line of a list. */
export function evidenceLines(evidence: Evidence): string[] {
  const { base, commit, size, unreviewed, touched_tests, test_config, fixes, stray_edits, baseline } =
    evidence;
  const tests = (status: ChangedPath["status"]): string =>
    someOf(
      touched_tests.filter((file) => file.status === status)
        .map(({ path, added, removed }) => status === "removed" ? path : `${path} (+${added} -${removed})`),
    );
  const where = evidence.in_place ? "In your own checkout, with whatever it holds" : "In a clean checkout";
  return [
    evidence.commands.length > 0 && `${where}: ${evidence.commands.join("; ")}`,
    evidence.assumed && `Only ASSUMED to be tested: ${someOf(evidence.assumed)}`,
    evidence.copied && `Copied there, and in no commit: ${someOf(evidence.copied)}`,
    evidence.unconfirmed !== undefined &&
    `The commands in the config were edited and not confirmed, so they were not used (test: \`${evidence.unconfirmed}\`)`,
    baseline && `On the base the tests ${baseline === "green" ? "pass" : "fail too"}`,
    `${short(commit)} on base ${short(base)}: ${
      counted(size.files, "file")
    }, +${size.added} -${size.removed}`,
    unreviewed &&
    `NOT REVIEWED in this run: the branch also holds ${
        counted(unreviewed.count, "commit")
      } that ${unreviewed.target} lacks: ` +
      unreviewed.subjects.join("; "),
    NEW_TESTS[evidence.new_tests],
    tests("removed") && `Tests REMOVED: ${tests("removed")}`,
    tests("changed") && `Tests changed: ${tests("changed")}`,
    test_config.length > 0 && `Test configuration changed: ${someOf(test_config)}`,
    evidence.review && `The reviewer says: ${evidence.review}`,
    fixes &&
    `After ${fixes.count === 1 ? "1 fix" : `${fixes.count} fixes`}, the last fixer says: ${fixes.summary}`,
    stray_edits.length > 0 &&
    `Edited in your own checkout during the run, and not on the branch: ${someOf(stray_edits)}`,
  ].flatMap((line) => line ? `- ${line.replace(/\s*\n\s*/g, " ")}` : []);
}

/** Writes the evidence as data and as Markdown. Gives the path of the Markdown. */
export function writeEvidence(feature: Feature, evidence: Evidence): string {
  feature.write(evidenceFile(evidence.repo, "json"), evidence);
  const path = feature.path(evidenceFile(evidence.repo, "md"));
  feature.files.write(path, `**${evidence.headline}**\n\n${evidenceLines(evidence).join("\n")}\n`);
  return path;
}
