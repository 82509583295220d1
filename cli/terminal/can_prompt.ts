import { MaestroError } from "../../engine/base/errors.ts";

/** The prompt library cannot even be loaded on Deno 1, which lacks `process` and `styleText`. */
export const CAN_PROMPT: boolean = !Deno.version.deno.startsWith("1.");

export function cannotPrompt(wayOut: string): MaestroError {
  return new MaestroError(
    "setup",
    `This maestro was compiled with Deno ${Deno.version.deno}, which cannot show prompts in a terminal`,
    `${wayOut}, or install again with Deno 2 ("deno task install")`,
  );
}
