import { isCancel, multiselect } from "@clack/prompts";
import type { Call } from "../../engine/runtime/command.ts";
import { installAs } from "../commands/install.ts";
import { HARNESSES } from "../harnesses/all.ts";
import { HARNESS_NAMES } from "../harnesses/names.ts";
import { detectHarnesses } from "./choices.ts";
import { readManifest } from "./manifest.ts";

/** Offers a person at a terminal to install, unless that is done. Gives false if they cancelled. */
export async function offerInstall(call: Call): Promise<boolean> {
  if (readManifest(call.project.files)) return true;
  const harnesses = await multiselect({
    message: "Install Maestro in this project? Pick harnesses with the space bar, or none to skip.",
    options: HARNESS_NAMES.map((name) => ({ value: name, label: HARNESSES[name].title })),
    initialValues: await detectHarnesses(call.project.files),
    required: false,
  });
  if (isCancel(harnesses)) return false;
  if (harnesses.length) await installAs(call, { harnesses });
  return true;
}
