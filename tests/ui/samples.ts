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
