/**
 * Adding up what a worker's requests cost.
 *
 * @module
 */
import type { Json, Values } from "../engine/base/json.ts";

/** `input_tokens` includes cached input. */
export type TokenUse = { model: string; input_tokens: number; output_tokens: number };

/** The totals, under the model that did most, with `models` beside them if there were several. */
export function telemetryOf(uses: TokenUse[]): Values | undefined {
  const counted = uses.filter((use) => use.input_tokens + use.output_tokens > 0);
  const models = [...new Set(counted.map(({ model }) => model))]
    .map((model) => totalOf(model, counted.filter((use) => use.model === model)))
    .sort((a, b) => b.total_tokens - a.total_tokens);
  return models.length > 1 ? { ...totalOf(models[0].model, models), models } : models[0];
}

function totalOf(model: string, uses: TokenUse[]): TokenUse & { total_tokens: number } {
  const input_tokens = sum(uses.map((use) => use.input_tokens));
  const output_tokens = sum(uses.map((use) => use.output_tokens));
  return { model, input_tokens, output_tokens, total_tokens: input_tokens + output_tokens };
}

export function sum(values: (Json | undefined)[]): number {
  return values.reduce<number>((total, value) => total + (Number(value) || 0), 0);
}
