// A real run in a temporary repository, through the built command line. No model is involved: a stand-in plays
// the agent, and also the person unless there is one at the terminal.
import { dirname, join } from "pathe";
import type { Served } from "../engine/run/actions.ts";
import { REPO } from "./build/paths.ts";

const TEST = `import { equal } from "node:assert/strict";
import { slugify } from "./slugify.ts";

Deno.test("slugify", () => equal(slugify("Crème Brûlée!"), "creme-brulee"));
`;

/** What the stand-in writes: first a draft that forgets accents, then one that is right. */
const DRAFTS = [
  { summary: "Add slugify", prepare: "text" },
  {
    summary: "Add slugify, dropping accents",
    prepare: String.raw`text.normalize("NFD").replace(/\p{M}/gu, "")`,
  },
];

const root = Deno.makeTempDirSync({ prefix: "maestro-demo-" });
const env = {
  PATH: [dirname(Deno.execPath()), Deno.env.get("PATH")].join(Deno.build.os === "windows" ? ";" : ":"),
};

function run(program: string, args: string[], shown = false): string {
  const io = shown ? "inherit" : "piped";
  const result = new Deno.Command(program, {
    args,
    cwd: root,
    env,
    stdin: shown ? io : "null",
    stdout: io,
    stderr: "inherit",
  }).outputSync();
  if (!result.success) throw new Error(`${args.join(" ")} exited with ${result.code}`);
  return shown ? "" : new TextDecoder().decode(result.stdout);
}

function maestro(args: string[], shown = false): string {
  console.log(`\n$ maestro ${args.map((word) => /[\s{]/.test(word) ? `'${word}'` : word).join(" ")}`);
  return run(Deno.execPath(), ["run", "-A", "--no-config", join(REPO, "dist/main.js"), ...args], shown);
}

function serve(...args: string[]): Served {
  const action: Served = JSON.parse(maestro(args));
  console.log(`  → ${action.action}${"step" in action ? ` ${action.step}` : ""}`);
  return action;
}

function carryOut(action: Served, draft: number): Served {
  if (action.action === "run_script") return serve("exec", "--step", action.step, "--", ...action.argv);
  if (action.action === "run_agent") {
    const { summary, prepare } = DRAFTS[Math.min(draft, 1)];
    const body = `${prepare}.toLowerCase().match(/[a-z0-9]+/g)!.join("-")`;
    Deno.writeTextFileSync(
      join(root, "slugify.ts"),
      `// Draft ${draft + 1}\nexport const slugify = (text: string) => ${body};\n`,
    );
    console.log(`  [stand-in for the agent] writes draft ${draft + 1} of slugify.ts`);
    return serve("complete", "--step", action.step, "--output", `summary=${summary}`);
  }
  if (action.action !== "ask_gate") throw new Error(`The demo has no part for ${action.action}`);
  if (Deno.stdin.isTerminal() && Deno.stdout.isTerminal()) {
    maestro(["answer"], true);
    return serve("next");
  }
  console.log(`  ${action.prompt}\n  [stand-in for the person] chooses "${action.options[0].label}"`);
  return serve("gate-record", "--step", action.step, "--option", action.options[0].id);
}

try {
  Deno.copyFileSync(join(REPO, "tools/demo/workflow.yaml"), join(root, "demo.yaml"));
  Deno.writeTextFileSync(join(root, "slugify_test.ts"), TEST);
  run("git", ["init", "-q"]);
  for (
    const setting of [["user.name", "Demo"], ["user.email", "demo@example.com"], ["commit.gpgsign", "false"]]
  ) {
    run("git", ["config", ...setting]);
  }
  console.log("A real run in a temporary repository. A stand-in plays the agent: no model is called.");
  maestro(["init", "--slug", "demo", "--workflow", "demo.yaml"]);
  let action = serve("next");
  for (let draft = 0; action.action !== "done" && action.action !== "failed";) {
    action = carryOut(action, action.action === "run_agent" ? draft++ : draft);
  }
  maestro(["status"], true);
  maestro(["log"], true);
} finally {
  Deno.removeSync(root, { recursive: true });
}
