/**
 * Saying when a session has no hooks though the project does. A harness skips them without a word when it starts in a
 * subfolder, or until the person trusts them.
 *
 * @module
 */
import { tryParseJson } from "../../engine/base/json.ts";
import { conversationsLeading } from "../../engine/store/conversations.ts";
import type { Project } from "../../engine/store/project.ts";
import { INSTALL_RECORD } from "../../engine/workflow/sources.ts";
import { fields } from "../harnesses/shared/payload.ts";

/**
 * For a lead's `init`. If no hook announced it, the run passes to a session without hooks, so the earlier lead is
 * forgotten: its hooks would never hear the person again.
 *
 * @returns Words for the lead, if the project has hooks that this session lacks.
 */
export function noticeOfAbsentHooks(project: Project, slug: string): string | undefined {
  const leads = conversationsLeading(project, slug);
  const announced = leads.find((one) => one.lead()?.starting);
  if (announced) return void announced.note({ starting: undefined });
  for (const earlier of leads) earlier.giveUp(slug);
  // Not `readManifest`: a damaged record must not keep a run from starting.
  const { choices } = fields(tryParseJson(project.files.read(INSTALL_RECORD) ?? "null"));
  if (!fields(choices).hooks) return undefined;
  return "Tell the person once, then go on: Maestro's hooks are not running in this session, so steps cost more " +
    `and direct gates need a terminal. To get them, start the harness in ${project.root} itself, trust the ` +
    `folder (in Codex, also approve them in /hooks) and resume "${slug}". "maestro doctor" checks the rest`;
}
