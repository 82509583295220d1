// Runs a bundle through the calls whose start-up time matters, to learn which of its functions they use.
import { basename, join } from "pathe";

interface Coverage {
  url: string;
  functions: { ranges: { endOffset: number; count: number }[] }[];
}

const FILES = {
  "main.yaml":
    "name: main\nnodes:\n  - { id: stage, type: subworkflow, workflow: stage.yaml, inputs: { topic: Owls } }\n",
  "wide.yaml": `nodes:
  - id: each
    type: map
    over: [a, b, c]
    concurrency: 2
    steps: [{ id: work, instruction: "Work on \${loop.item}", outputs: { n: number } }]
`,
  "stage.yaml": `# The usual shapes of YAML.
inputs:
  topic: { type: string, required: true }
nodes:
  - id: write
    instruction: |
      Write on \${inputs.topic}.
    inputs:
      feedback: "\${steps.approve.outputs.feedback}"
    artifact: page.md
    outputs: [words]
    checks: [{ file_nonempty: { path: page.md } }]
    routes:
      - when: "\${steps.write.outputs.words} == 0"
        to: write
      - to: tally
  - { id: tally, type: builtin, call: set, with: { laps: 1 }, next: approve }
  - id: approve
    type: gate
    prompt: Good?
    show: page.md
    options:
      - { id: approve, label: Approve, to: end }
      - { id: revise, label: Revise, to: write, input: feedback }
`,
};

/** Gives, for each file of the bundle, where the functions that ran end. */
export async function rehearse(entry: string): Promise<Map<string, Set<number>>> {
  const root = Deno.realPathSync(Deno.makeTempDirSync({ prefix: "maestro-rehearsal-" }));
  const env = { DENO_COVERAGE_DIR: join(root, "coverage"), REHEARSAL_TOKEN: "made-up-0123456789" };
  const call = async (words: string, stdin = ""): Promise<string> => {
    const args = ["run", "-A", "--no-config", "--no-code-cache", entry, ...words.split(" ")];
    const child = new Deno.Command(Deno.execPath(), { args, cwd: root, env, stdin: "piped", stdout: "piped" })
      .spawn();
    await new Response(stdin).body!.pipeTo(child.stdin);
    const { success, stdout } = await child.output();
    if (!success) throw new Error(`Cannot rehearse the bundle: "maestro ${words}" failed`);
    return new TextDecoder().decode(stdout);
  };
  const hook = (hook_event_name: string, more: object): Promise<string> =>
    call(
      "hook claude-code",
      JSON.stringify({ session_id: "rehearsal", cwd: root, hook_event_name, ...more }),
    );

  try {
    Deno.mkdirSync(join(root, ".maestro/workflows"), { recursive: true });
    for (const [name, text] of Object.entries(FILES)) Deno.writeTextFileSync(join(root, name), text);
    await call("validate main.yaml");
    await call("init --slug s --workflow main.yaml");
    await hook("PreToolUse", { tool_name: "Bash", tool_input: { command: "maestro next --slug s" } });
    Deno.writeTextFileSync(join(root, "page.md"), "First");
    await call('complete --slug s --step stage/write --outputs {"words":1}');
    await hook("UserPromptSubmit", { prompt: "Revise it" });
    const { prompt } = JSON.parse(
      await call("gate-record --slug s --step stage/approve --option revise --input More"),
    );
    await Promise.all([call("status --slug s"), hook("Stop", {})]);
    Deno.writeTextFileSync(join(root, "page.md"), "Second");
    const content = [{ type: "text", text: '{"words":2}' }];
    await hook("PostToolUse", {
      tool_name: "Agent",
      tool_response: { status: "completed", agentId: "a", prompt, content },
    });
    await call("init --slug w --workflow wide.yaml");
    await call("complete --slug w --step each[0]/work --output n=1");
    return functionsRun(env.DENO_COVERAGE_DIR);
  } finally {
    Deno.removeSync(root, { recursive: true });
  }
}

function functionsRun(folder: string): Map<string, Set<number>> {
  const ran = new Map<string, Set<number>>();
  for (const { name } of Deno.readDirSync(folder)) {
    if (!name.endsWith(".json")) continue;
    const { url, functions }: Coverage = JSON.parse(Deno.readTextFileSync(join(folder, name)));
    const ends = ran.get(basename(url)) ?? new Set<number>();
    for (const { ranges: [whole] } of functions) if (whole.count) ends.add(whole.endOffset);
    ran.set(basename(url), ends);
  }
  return ran;
}
