// Team packs and overlays, at a usual size and at ten times that.
import { compare, type Rig, type Row, Scratch } from "./rig.ts";
import { chain, pack, range } from "./workflows.ts";

const FEW = 5;

export function* benchPacks(rig: Rig): Generator<Row> {
  for (const scale of [1, 10]) {
    const files = teamPack(scale);
    using source = new Scratch(files);
    const git = ["git", "-c", "user.name=Bench", "-c", "user.email=bench@example.com"];
    for (const args of [["init", "-q"], ["add", "-A"], ["commit", "-qm", "Start"]]) {
      source.run([...git, ...args]);
    }
    using ours = new Scratch();
    yield compare(rig, {
      ours,
      name: `\`install --pack\`, ${Object.keys(files).length} files from a git URL`,
      args(sample, call): string[] {
        Deno.mkdirSync(`${ours.root}/shop${sample}/.git`, { recursive: true });
        const install = ["--root", `shop${sample}`, "install"];
        call(...install, "claude-code", "--stack", "none");
        return [...install, "--pack", `file://${source.root}`];
      },
      samples: FEW,
    });
  }

  for (const count of [10, 100]) {
    using ours = new Scratch({
      ".maestro/workflows/main.yaml": chain(count)["main.yaml"],
      ...Object.fromEntries(
        range(count).map((index) => [`.maestro/overlays/o${index}.yaml`, overlay(index)]),
      ),
    });
    const size = `${count} overlays of 3 edits, on ${count} steps`;
    const timed = (verb: string, args: (sample: number) => string[]): Row =>
      compare(rig, {
        ours,
        name: `\`${verb}\`, ${size}`,
        args: (sample) => [verb, ...args(sample)],
        samples: FEW,
      });
    yield timed("validate", () => ["main"]);
    yield timed("init", (sample) => ["--slug", `run${sample}`, "--workflow", "main"]);
    yield timed("complete", (sample) => ["--slug", `run${sample}`, "--step", "before0"]);
  }
}

function overlay(index: number): string {
  return `extends: main
edits:
  - { before: s${index}, insert: { id: before${index}, instruction: Look first. } }
  - { after: s${index}, insert: { id: after${index}, type: script, run: [make, lint] } }
  - { step: s${index}, set: { model: opus } }
`;
}

/** For each unit of `scale`: six workflows, six skills, six scripts, and two overlays on the SDLC pack. */
function teamPack(scale: number): Record<string, string> {
  const files: Record<string, string> = { "maestro-pack.yaml": "name: acme\nversion: 1.0.0\n" };
  for (const index of range(6 * scale)) {
    const name = `acme-${index}`;
    files[`workflows/${name}.yaml`] = pack()["stage0.yaml"];
    files[`skills/${name}/SKILL.md`] = `---\nname: ${name}\ndescription: Checks rule ${index}.\n---\n\n` +
      `Check that the change keeps rule ${index}, and name each line that does not.\n`.repeat(40);
    files[`scripts/${name}.sh`] = `#!/bin/sh\nmake rule-${index}\n`;
  }
  for (const index of range(2 * scale)) {
    const insert = { id: `rule${index}`, skill: `acme-${index}`, instruction: "Review the change." };
    files[`overlays/rule${index}.yaml`] = JSON.stringify({
      extends: "verify-change",
      edits: [{ before: "judge", insert }],
    });
  }
  return files;
}
