import type { Values } from "../../base/json.ts";

/** The tokens that a report says its attempt used. */
export function tokensIn({ total_tokens, tokens, input_tokens, output_tokens }: Values): number {
  const count = (value: unknown): number => Number.isFinite(Number(value)) ? Math.max(0, Number(value)) : 0;
  return count(total_tokens ?? tokens) || count(input_tokens) + count(output_tokens);
}
