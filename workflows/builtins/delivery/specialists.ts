// Which of the installed stack skills and reviewers fit a repository, and a change to it.
import { type Builtin, type Files, SKILL_FOLDERS } from "../../../engine/pack.ts";
import type { Stack } from "../stack_names.ts";
import { stacksOf } from "../stacks.ts";
import { changedFiles } from "../workspace/history.ts";
import type { Work } from "./work.ts";

/** The files that each stack's reviewer knows. A framework comes before its language, and so wins a tie. */
const SOURCES: Record<Stack, RegExp> = {
  db: /\.(sql|prisma)$|(^|\/)migrations\//i,
  flutter: /\.dart$/,
  android: /\.(kt|java)$|(^|\/)AndroidManifest\.xml$/,
  angular: /\.(ts|html)$/,
  vue: /\.vue$/,
  react: /\.[jt]sx$/,
  node: /\.[cm]?[jt]s$/,
  kotlin: /\.kts?$/,
  java: /\.java$/,
  go: /\.go$/,
  python: /\.py$/,
  rust: /\.rs$/,
};

/** The paths of the installed skills of the stacks in a folder. */
export function stackSkills(files: Files, folder: string): string[] {
  return stacksOf(files, folder)
    .flatMap((stack) => ["patterns", "testing", "security"].map((topic) => `${stack}-${topic}`))
    .flatMap((name) =>
      // Where the project has its own skill of this name, the stock one is installed under the longer name.
      [`maestro-${name}`, name].flatMap((one) => SKILL_FOLDERS.map((skills) => `${skills}/${one}/SKILL.md`))
        .find((path) => files.kind(path) === "file") ?? []
    );
}

function isInstalled(files: Files, role: string): boolean {
  return [
    ...[".claude", ".cursor", ".gemini", ".maestro", ".opencode"].map((folder) =>
      `${folder}/agents/${role}.md`
    ),
    `.codex/agents/${role}.toml`,
    `.github/agents/${role}.agent.md`,
  ]
    .some((path) => files.kind(path) === "file");
}

export const chooseReviewer: Builtin<{ work: Work }, { role: string }> = async (args, { files, root }) => {
  const { folder, repo_path, base, branch } = args.work;
  const changed = await changedFiles(root, repo_path, [base, `refs/heads/${branch}`], []) ?? [];
  const used: string[] = stacksOf(files, folder);
  const [best] = Object.entries(SOURCES).filter(([stack]) => used.includes(stack))
    .map(([stack, source]) => ({
      role: `${stack}-reviewer`,
      count: changed.filter((path) => source.test(path)).length,
    }))
    .filter(({ role, count }) => count > 0 && isInstalled(files, role))
    .sort((one, other) => other.count - one.count);
  return { outputs: { role: best?.role ?? "reviewer" } };
};
