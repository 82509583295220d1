// Workflows that several tests of the page share.
import { ok } from "node:assert/strict";
import { join } from "pathe";
import { REPO } from "../support/cli.ts";

export const REVIEW_FILE = ".maestro/workflows/review.yaml";

export const REVIEW = `description: Write a page and have it approved.
inputs:
  topic: { required: true, description: What to write about }
nodes:
  - id: write
    instruction: Write about \${inputs.topic}. \${steps.approve.outputs.feedback}
    artifact: \${run.dir}/page.md
    outputs: { words: number }
    next: approve
  - id: approve
    type: gate
    prompt: Publish these \${steps.write.outputs.words} words?
    show: \${run.dir}/page.md
    confirm: direct
    options:
      - { id: publish, label: Publish, to: announce }
      - { id: revise, label: Revise, to: write, input: feedback }
  - { id: announce, type: script, run: [git, --version] }
`;

export const ASK = `nodes:
  - id: ask
    type: interview
    artifact: \${run.dir}/decisions.json
    batch_size: 2
    sections:
      - { id: who, title: Audience, proposal: The whole team }
      - { id: tone, title: Tone }
`;

export const AUDIT = `inputs: { files: list }
nodes:
  - id: files
    type: map
    over: \${inputs.files}
    on_item_fail: continue
    steps:
      - { id: read, instruction: "Audit \${loop.item}", retries: 0, on_fail: abort }
`;

export const PAGE = ".maestro/runs/demo/page.md";

/** Starts the run "demo" of REVIEW if need be, and has its writer hand in `text`. */
export async function written(project, text) {
  await project.json("init", "--slug", "demo", "--workflow", "review", "--input", "topic=owls");
  await project.json("next", "--slug", "demo");
  project.write(PAGE, text);
  return await project.json("complete", "--slug", "demo", "--step", "write", "--output", "words=12");
}

/** Starts the run "wide" of AUDIT, with the second item failed. */
export async function audited(project, count) {
  const files = Array.from({ length: count }, (_, n) => `src/file-${n}.ts`);
  await project.json("init", "--slug", "wide", "--workflow", "audit", "--input", `files=${files}`);
  await project.json("fail", "--slug", "wide", "--step", "files[1]/read", "--reason", "Cannot parse it");
}

/** The workflows of the pack, by where they are installed. */
export function packFiles() {
  const names = Array.from(Deno.readDirSync(join(REPO, "workflows")), ({ name }) => name).filter((name) =>
    /(?<!\.test)\.yaml$/.test(name)
  );
  ok(names.length > 1);
  return Object.fromEntries(
    names.map((name) => [`.maestro/workflows/${name}`, Deno.readTextFileSync(join(REPO, "workflows", name))]),
  );
}

export const SERVICES = `nodes:
  - id: each
    type: map
    over: [api, db, web]
    concurrency: 3
    steps:
      - id: approve
        type: gate
        prompt: Ship it?
        options: [{ id: ship, label: Ship, to: end }, { id: hold, label: Hold, to: end }]
`;

export const FAILING = {
  ".maestro/workflows/failing.yaml":
    "nodes:\n  - { id: test, type: script, run: [sh, fail.sh], retries: 0, on_fail: ask }\n",
  "fail.sh": "seq 1 60000\nprintf '10%%\\r100%%\\n\\033[31mFAIL cart\\033[0m\\n'\nexit 1\n",
};

export const CODE_REVIEW = `nodes:
  - id: approve
    type: gate
    prompt: The tests passed. Keep this change?
    show: \${run.dir}/repos/shop/evidence.md
    options:
      - { id: keep, label: Keep it, to: end }
      - { id: revise, label: Revise, to: fix, input: feedback }
  - { id: fix, instruction: "Fix: \${steps.approve.outputs.feedback}", next: approve }
`;

/** Makes two commits, and starts the run "code" of CODE_REVIEW with evidence about them. */
export async function changed(project, more = {}) {
  const git = (...args) => project.git(...args);
  const commit = (files) => {
    for (const [path, text] of Object.entries(files)) project.write(path, text);
    git("add", "src", ...Object.keys(files));
    git("commit", "-qm", "Change");
    return git("rev-parse", "HEAD");
  };
  const cart = (body) => `export function total(price: number, count: number) {\n${body}\n}\n`;
  git("init", "-q");
  git("config", "diff.noprefix", "true");
  const base = commit({
    "src/cart.ts": cart("  return price * count;"),
    "src/tax.ts": "export const RATE = 0.2;\n",
    "src/gone.ts": "// Nothing uses this.\n",
  });
  git("mv", "src/tax.ts", "src/née tax.ts");
  git("rm", "-q", "src/gone.ts");
  const head = commit({
    "src/cart.ts": cart(
      "  const discount = count > 9 ? 0.1 : 0; // In bulk\n  return price * count * (1 - discount);",
    ),
    "logo.png": "\0",
    ...more,
  });
  const folder = ".maestro/runs/code/repos/shop";
  const facts = { format: 1, repo: "shop", repo_path: ".", base, commit: head, log: "tests.log" };
  project.write("tests.log", "\x1b[32m4 passed\x1b[0m\n");
  project.write(`${folder}/evidence.json`, JSON.stringify(facts));
  project.write(`${folder}/evidence.md`, "## Verified\n\n| Command | Exit |\n|---|---|\n| npm test | 0 |\n");
  await project.json("init", "--slug", "code", "--workflow", "code");
}

const COLUMNS = Array.from({ length: 14 }, (_, n) => `measurement_${n}`);

export const DESIGN = `# Checkout

See [the risks](#risques-évités).

\`\`\`mermaid
flowchart LR
  Cart --> Queue[(Queue)] --> Pay{Paid?} -->|yes| Ship
\`\`\`

\`\`\`mermaid
sequenceDiagram
  Cart->>Pay: charge
  Pay-->>Cart: receipt
\`\`\`

\`\`\`mermaid
no such diagram
\`\`\`

| ${COLUMNS.join(" | ")} |
|${"---|".repeat(COLUMNS.length)}
|${" 1 |".repeat(COLUMNS.length)}

\`\`\`ts
const retries = 3; // At most
\`\`\`

## Risques évités

- [x] Name an owner
- [ ] Measure the queue first
`;
