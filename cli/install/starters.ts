// What the builder offers a project that has no workflows: this build's pack, and its examples.
import type { Call } from "../../engine/runtime/command.ts";
import { isValues } from "../../engine/base/json.ts";
import { readDocument } from "../../engine/workflow/document/document.ts";
import { toText } from "../../engine/workflow/templates/template.ts";
import type { Starters } from "../../ui/protocol.ts";
import { installAs } from "../commands/install.ts";
import { HARNESSES } from "../harnesses/all.ts";
import { HARNESS_NAMES } from "../harnesses/names.ts";
import { detectHarnesses, parseHarnesses } from "./choices.ts";
import { loadPack } from "./pack.ts";

export async function listStarters({ project }: Call): Promise<Starters> {
  const detected = await detectHarnesses(project.files);
  const files = (await loadPack()).skills.find(({ name }) => name === "author-workflow")?.files ?? {};
  return {
    harnesses: HARNESS_NAMES.map((name) => ({
      name,
      title: HARNESSES[name].title,
      detected: detected.includes(name),
    })),
    examples: Object.entries(files).flatMap(([path, text]) => {
      const id = /^examples\/([^.]+)\.yaml$/.exec(path)?.[1];
      const value = id && readDocument(path, text).value;
      return id && isValues(value)
        ? { id, description: toText(value.description), text, scenarios: files[`examples/${id}.test.yaml`] }
        : [];
    }),
  };
}

export function installPack(call: Call, harnesses: string[]): Promise<void> {
  return installAs(call, { harnesses: parseHarnesses(harnesses) });
}
