// What Maestro itself costs over many calls: a whole quick-change, and the merge of two clones' work.
import { cpSync } from "node:fs";
import { join } from "pathe";
import { Driver, initRun, Project, type Served, stateOf } from "../../mod.ts";
import { median, type Rig, type Row, Scratch } from "./rig.ts";
import { range } from "./workflows.ts";

const SAMPLES = 3;
const GIT = ["git", "-c", "user.name=Bench", "-c", "user.email=bench@example.com"];

// As long as what people and workers write, since the ledger holds them.
const REQUEST =
  "The cart shows a total of 0.00 when a discount code has expired. It should keep the full price, " +
  "and say beside the field that the code is no longer valid.";
const CHANGE_SUMMARY =
  "An expired code made `applyDiscount` return nothing, which the cart formatted as 0.00. " +
  "It now returns the unchanged price with the reason, and the form shows that reason beside the field. " +
  "Three new tests cover an expired code, one that expires today, and a valid one after an expired one.";
const REVIEW_SUMMARY = "The change does what was asked, and its tests fail without it. Nothing blocks it. " +
  "One remark: the message is not translated yet, like the others in that form.";

export async function* benchWholeRuns(rig: Rig): AsyncGenerator<Row> {
  for (const files of [100, 5_000]) {
    using scratch = repositoryOf(rig, files);
    const times: number[] = [];
    for (const sample of range(SAMPLES)) times.push(await timeQuickChange(rig, scratch, `change${sample}`));
    yield { name: `A whole \`quick-change\`, ${files.toLocaleString("en")} files`, ms: median(times) };
  }
  for (const steps of [20, 200]) {
    const times: number[] = [];
    for (const _ of range(SAMPLES)) times.push(await timeMerge(rig, steps));
    yield { name: `\`next\` after a pull, merging ${steps} steps of two clones`, ms: median(times) };
  }
}

export function repositoryOf({ maestro }: Rig, files: number): Scratch {
  const scratch = new Scratch({ "shop/maestro.config.yaml": "commands: { root: { test: 'true' } }\n" });
  for (const index of range(files)) scratch.write(`shop/src/p${index % 500}/f${index}.ts`, `// ${index}\n`);
  scratch.run([...GIT, "-C", "shop", "init", "-q"]);
  scratch.run([...maestro, "--root", "shop", "install", "claude-code", "--stack", "none"]);
  scratch.run([...GIT, "-C", "shop", "add", "-A"]);
  scratch.run([...GIT, "-C", "shop", "commit", "-qm", "Start"]);
  return scratch;
}

/** The sum of Maestro's calls, its checkouts included. The workers' part is not timed, and the tests take no time. */
export async function timeQuickChange({ maestro }: Rig, scratch: Scratch, slug: string): Promise<number> {
  const driver = new Driver(new Project(join(scratch.root, "shop")), slug);
  let total = 0;
  const call = (verb: string, ...args: string[]): Served => {
    const { ms, stdout } = scratch.run([...maestro, "--root", "shop", verb, "--slug", slug, ...args]);
    total += ms;
    return JSON.parse(stdout.trim().split("\n").at(-1)!);
  };
  call("init", "--workflow", "quick-change", "--input", `change=${REQUEST}`);
  for (let served = call("next"); served.action !== "done";) {
    if (served.action === "run_script") served = call("exec", "--step", served.step, "--", ...served.argv);
    else if (served.action === "ask_gate" && served.step === "accept") {
      served = call("gate-record", "--step", "accept", "--option", "accept");
    } else if (served.action === "run_agent") {
      const checkout = (await stateOf(driver)).steps[served.step].worktree?.path;
      if (checkout) {
        scratch.write(join("shop", checkout, "src/p0/f0.ts"), `// ${slug}\n`);
        scratch.run([...GIT, "-C", join("shop", checkout), "commit", "-qam", "Add a line"]);
      }
      for (const path of served.artifacts) scratch.write(join("shop", path), "No findings.\n");
      const outputs = JSON.stringify({
        summary: served.step === "implement" ? CHANGE_SUMMARY : REVIEW_SUMMARY,
        blocking: false,
      });
      served = call("complete", "--step", served.step, "--outputs", outputs);
    } else throw new Error(`quick-change left its happy path: ${JSON.stringify(served)}`);
  }
  return total;
}

async function timeMerge({ maestro }: Rig, steps: number): Promise<number> {
  const tasks = range(steps + 1).map((index) => `{ id: s${index}, instruction: Work }`);
  const files = { "main.yaml": `nodes: [{ id: all, type: dag, steps: [${tasks.join(", ")}] }]` };
  using ours = new Scratch(files);
  using theirs = new Scratch(files);
  const share = (from: Scratch, to: Scratch): void =>
    cpSync(join(from.root, ".maestro/runs/team/ledger"), join(to.root, ".maestro/runs/team/ledger"), {
      recursive: true,
    });
  await initRun(new Project(ours.root), { slug: "team", workflow: "main.yaml" });
  share(ours, theirs);
  const drivers = [ours, theirs].map(({ root }) => new Driver(new Project(root), "team"));
  for (const index of range(steps)) {
    await drivers[index % 2].send({ type: "complete", step: `all/s${index}`, outputs: {}, via: "lead" });
  }
  share(theirs, ours);
  const { ms, stdout } = ours.run([...maestro, "next"]);
  if (JSON.parse(stdout).step !== `all/s${steps}`) {
    throw new Error(`the clones did not merge: ${stdout.slice(0, 300)}`);
  }
  return ms;
}
