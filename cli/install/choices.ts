// Works out what to install from what was asked, what is installed and what the project shows.
import { PACKS, STACKS } from "../packs.ts";
import type { Files } from "../../engine/run/world.ts";
import { MaestroError } from "../../engine/base/errors.ts";
import { didYouMean } from "../../engine/base/suggest.ts";
import { HARNESSES, harnessNamed } from "../harnesses/all.ts";
import { HARNESS_NAMES, type HarnessName } from "../harnesses/names.ts";
import type { InstallChoices } from "./manifest.ts";
import { findProgram } from "./programs.ts";

/** What the command line said. Whatever it left out stays as it was installed. */
export interface InstallRequest {
  harnesses: HarnessName[];
  stacks?: string[];
  hooks?: boolean;
  mcp?: boolean;
}

const STACK_ALIASES: Record<string, string> = { golang: "go", typescript: "node" };

export async function choose(
  files: Files,
  request: InstallRequest,
  before?: InstallChoices,
): Promise<InstallChoices> {
  const known = [...request.harnesses, ...before?.harnesses ?? []];
  const harnesses = known.length > 0 ? known : await detectHarnesses(files);
  if (harnesses.length === 0) {
    throw new MaestroError(
      "setup",
      "Cannot tell which harness you use: there is no sign of one in this project or on PATH",
      `Name it: maestro install ${HARNESS_NAMES.join(" | ")}`,
    );
  }
  const named = request.stacks && pick("stack", request.stacks, [...STACKS, "all", "none", "auto"]);
  const detects = named ? named.includes("auto") : before?.detect_stacks ?? true;
  const found = detects ? await Promise.all(PACKS.map(({ stacks }) => stacks?.detect(files) ?? [])) : [];
  const stacks = [...named ?? before?.stacks ?? [], ...found.flat()];
  return {
    harnesses: HARNESS_NAMES.filter((name) => harnesses.includes(name)),
    stacks: STACKS.filter((stack) => stacks.includes(stack) || stacks.includes("all")),
    detect_stacks: detects,
    hooks: request.hooks ?? before?.hooks ?? true,
    mcp: request.mcp ?? before?.mcp ?? false,
  };
}

export async function detectHarnesses(files: Files): Promise<HarnessName[]> {
  const found = await Promise.all(HARNESS_NAMES.map(async (name) => {
    const { names, variables, programs } = HARNESSES[name].signs;
    return names.some((path) => files.kind(path) !== "missing") ||
      variables.some((variable) => Deno.env.has(variable)) ||
      (await Promise.all(programs.map(findProgram))).some(Boolean);
  }));
  return HARNESS_NAMES.filter((_, index) => found[index]);
}

export function parseHarnesses(words: string[]): HarnessName[] {
  return pick("harness", words, HARNESS_NAMES);
}

/** Reads names as people type them: in any case, and parted by commas or spaces. */
function pick<T extends string>(what: string, words: string[], choices: readonly T[]): T[] {
  return words.flatMap((word) => word.split(/[\s,]+/)).filter(Boolean).map((word) => {
    const typed = word.toLowerCase();
    const choice = choices.find((name) =>
      [typed, STACK_ALIASES[typed], harnessNamed(typed)?.name].includes(name)
    );
    if (choice) return choice;
    const message = `Cannot find ${what} "${word}"${didYouMean(word, choices)}`;
    throw new MaestroError("usage", message, `Choose from: ${choices.join(", ")}`);
  });
}
