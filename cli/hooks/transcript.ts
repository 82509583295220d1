/**
 * A worker's token use. Events tell at most what its last request cost, so it is counted from its transcript.
 *
 * @module
 */
import { isValues, tryParseJson, type Values } from "../../engine/base/json.ts";
import { sum, telemetryOf, type TokenUse } from "../token_use.ts";

/** Nothing if there is no transcript to count: no figure is better than a wrong one. */
export async function tokenUseIn(
  root: string,
  transcript: string,
  agent: string,
): Promise<Values | undefined> {
  // Claude Code repeats a request's record for each block of the reply, and only the last has its whole count.
  const requests = new Map<unknown, TokenUse>();
  for (const line of await linesWithUsage(root, transcript)) {
    const record = tryParseJson(line);
    const request = isValues(record) ? record.message ?? record.payload : undefined;
    if (!isValues(request) || !isValues(request.usage)) continue;
    // A Codex worker may have inherited its lead's history.
    if ((request.thread_id ?? agent) !== agent) continue;
    const { input_tokens, cache_read_input_tokens, cache_creation_input_tokens, output_tokens } =
      request.usage;
    requests.set(request.id ?? request.response_id, {
      model: String(request.model),
      input_tokens: sum([input_tokens, cache_read_input_tokens, cache_creation_input_tokens]),
      output_tokens: sum([output_tokens]),
    });
  }
  return telemetryOf([...requests.values()]);
}

/** Transcripts are outside the project, which only a child process may read. Tool results stay behind. */
async function linesWithUsage(root: string, path: string): Promise<string[]> {
  // On demand, or the bundler would have every script load the hooks for it.
  const { toolOutput } = await import("../../engine/host/environment.ts");
  return (await toolOutput(root, "grep", ["-aF", '"usage":{', "--", path])).split("\n").filter(Boolean);
}
