import type { Json } from "../../../engine/base/json.ts";
import { sum, type TokenUse } from "../../token_use.ts";
import { fields } from "../shared/payload.ts";

/** OpenCode counts cached input and reasoning apart from the rest. */
export function tokenUseOf(model: string, tokens: Json | undefined): TokenUse {
  const { input, output, reasoning, cache } = fields(tokens);
  const { read, write } = fields(cache);
  return { model, input_tokens: sum([input, read, write]), output_tokens: sum([output, reasoning]) };
}
