/**
 * A worker's token use. Events tell at most what its last request cost, so it is counted from its transcript.
 *
 * @module
 */
import { basename, dirname } from "pathe";
import { isValues, tryParseJson, type Values } from "../../engine/base/json.ts";
import { telemetryOf } from "../token_use.ts";
import type { Hook } from "./firing.ts";

/** Nothing if there is no transcript to count: no figure is better than a wrong one. */
export async function tokenUseIn(
  { adapter, project }: Hook,
  transcript: string | undefined,
  agent: string,
): Promise<Values | undefined> {
  if (!transcript || !adapter.tokenUse) return undefined;
  const records = (await linesWithUsage(project.root, transcript)).map(tryParseJson).filter(isValues);
  return telemetryOf(adapter.tokenUse(records, agent));
}

/** Transcripts are outside the project, which only a child process may read. Tool results stay behind. */
async function linesWithUsage(root: string, path: string): Promise<string[]> {
  // On demand, or the bundler would have every script load the hooks for it.
  const { git } = await import("../../engine/host/git.ts");
  // Git is the one searcher that every system with Maestro has. The flags undo what a user's config may add.
  const search = ["grep", "--no-index", "--no-color", "--no-line-number", "--no-column", "-ahF", '"usage":{'];
  const args = ["--literal-pathspecs", ...search, "--", basename(path)];
  return (await git(root, dirname(path), args).catch(() => "")).split("\n").filter(Boolean);
}
