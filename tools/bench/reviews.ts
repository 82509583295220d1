/**
 * Two runs that are heavy to review in the page: "diff" waits at a gate about code, and "log" at a failure.
 *
 * @module
 */
import { git } from "../../engine/host/git.ts";
import { initRun } from "../../engine/operations/init.ts";
import { logOf } from "../../engine/runtime/launch_script.ts";
import { replaceFile } from "../../engine/store/disk.ts";
import type { Project } from "../../engine/store/project.ts";

export const DIFF_LINES = 5000;
export const LOG_LINES = 100_000;

const GATE = `nodes:
  - id: approve
    type: gate
    prompt: Keep it?
    show: evidence.md
    options: [{ id: revise, label: Revise, to: end, input: feedback }]
`;
const SCRIPT = "nodes: [{ id: test, type: script, run: [git, --version], retries: 0, on_fail: ask }]\n";

function lines(count: number, line: (n: number) => string): string {
  return Array.from({ length: count }, (_, n) => `${line(n)}\n`).join("");
}

export async function startReviews(project: Project): Promise<void> {
  const { root, files } = project;
  const identity = ["-c", "user.name=Bench", "-c", "user.email=bench@example.com"];
  const commit = async (rate: number): Promise<string> => {
    files.write("prices.ts", lines(DIFF_LINES / 2, (n) => `export const price${n} = round(${n} * ${rate});`));
    await git(root, ".", ["add", "prices.ts"]);
    await git(root, ".", [...identity, "commit", "-qm", "Set prices"]);
    return git(root, ".", ["rev-parse", "HEAD"]);
  };
  await git(root, ".", ["init", "-q"]);
  const evidence = { repo: "root", repo_path: ".", base: await commit(1), commit: await commit(2) };
  files.write("evidence.json", JSON.stringify(evidence));
  files.write("evidence.md", "Verified\n");
  files.write("diff.yaml", GATE);
  await initRun(project, { slug: "diff", workflow: "diff.yaml" });

  files.write("log.yaml", SCRIPT);
  const { driver } = await initRun(project, { slug: "log", workflow: "log.yaml" });
  const attempt = { step: "test", token: await driver.read((run) => run.entry("test")!.token!) };
  replaceFile(`${root}/${logOf("log", attempt)}`, lines(LOG_LINES, (n) => `\x1b[32mok\x1b[0m case ${n}`));
  await driver.send({ type: "exit", ...attempt, exitCode: 1, stdout: "", via: "engine" });
}
