import { MaestroError } from "../engine/base/errors.ts";
import { quoteAll } from "../engine/base/text.ts";
import { owningCheckout, type Project } from "../engine/store/project.ts";
import { listRuns } from "../engine/operations/runs.ts";
import { openProject } from "./project.ts";

/**
 * The run that is meant when `--slug` is left out: the only live one, or the only one there is.
 *
 * @throws {MaestroError} If that leaves any doubt.
 */
export async function onlyRun(project: Project): Promise<string> {
  const slugs = project.slugs();
  const main = slugs.length ? undefined : owningCheckout(project.root);
  if (main) return onlyRun(openProject(main));
  if (slugs.length === 1) return slugs[0];

  // A run that cannot be read may well be the one that is meant.
  const runs = await listRuns(project);
  const live = runs.filter(({ status }) => status !== "done" && status !== "failed").map(({ slug }) => slug);
  if (live.length === 1) return live[0];
  if (!slugs.length) {
    const advice = 'Start one with "maestro init --slug NAME --workflow FILE"';
    throw new MaestroError("setup", `There are no runs in ${project.root}`, advice);
  }
  const message = live.length
    ? `${live.length} runs are live: ${quoteAll(live.slice(0, 10))}`
    : "No run is live";
  throw new MaestroError("setup", message, 'Name one with --slug; "maestro runs" lists them');
}
