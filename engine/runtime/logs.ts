import { LOCAL_FOLDER, type Project } from "../store/project.ts";
import { Driver } from "./driver.ts";

/** Removes the logs of the runs that have ended or are gone, since no step will read those. Gives their slugs. */
export async function cleanLogs(project: Project, dryRun = false): Promise<string[]> {
  const cleaned: string[] = [];
  for (const slug of project.files.list(`${LOCAL_FOLDER}/runs`)) {
    const folder = `${LOCAL_FOLDER}/runs/${slug}/logs`;
    if (!project.files.list(folder).length || await mayBeRead(project, slug)) continue;
    if (!dryRun) project.files.remove(folder);
    cleaned.push(slug);
  }
  return cleaned;
}

/** A child's result may name its log, for its parent to read. A run that cannot be read may be live. */
async function mayBeRead(project: Project, slug: string): Promise<boolean> {
  try {
    const driver = new Driver(project, slug);
    if (!driver.exists()) return false;
    const { run, parent } = await driver.read(({ state }) => state);
    return run.status === "running" || (parent !== undefined && await mayBeRead(project, parent.slug));
  } catch {
    return true;
  }
}
