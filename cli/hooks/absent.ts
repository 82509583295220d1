/**
 * Saying when a session has no hooks though the project does. A harness skips them without a word when it starts in a
 * subfolder, or until the person trusts them.
 *
 * @module
 */
import { tryParseJson } from "../../engine/base/json.ts";
import { leadsOf } from "../../engine/store/conversations.ts";
import type { Project } from "../../engine/store/project.ts";
import { fields } from "../harnesses/shared/payload.ts";

/** A hook fires just before its lead's call. */
const JUST_NOW_MS = 60_000;

/** Words for a lead whose call no hook has announced. */
export async function noticeOfAbsentHooks(project: Project, slug: string): Promise<string | undefined> {
  if (leadsOf(project, [slug]).some(({ activeAt = 0 }) => Date.now() - activeAt < JUST_NOW_MS)) {
    return undefined;
  }
  const { MANIFEST_FILE } = await import("../install/manifest.ts");
  // Not `readManifest`: a damaged record must not keep a run from starting.
  const { choices } = fields(tryParseJson(project.files.read(MANIFEST_FILE) ?? "null"));
  if (!fields(choices).hooks) return undefined;
  return "Tell the person once, then go on: Maestro's hooks are not running in this session, so steps cost more " +
    `and direct gates need a terminal. To get them, start the harness in ${project.root} itself, trust the ` +
    `folder (in Codex, also approve them in /hooks) and resume "${slug}". "maestro doctor" checks the rest`;
}
