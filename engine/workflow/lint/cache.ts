import { isTask } from "../plan.ts";
import { findSkill } from "../skills.ts";
import { escapeTemplate } from "../templates/template.ts";
import type { NodeSite, Unit } from "../compiler/unit.ts";
import { escapeGlob, hasWildcard } from "../wildcard.ts";

/** Only files are hashed, so a folder under `cache.reads`, and that of the step's skill, becomes a glob. */
export function widenCache({ sources }: Unit, { node }: NodeSite): void {
  if (!isTask(node) || !node.cache) return;
  const isFolder = (path: string): boolean =>
    path.endsWith("/") || (!path.includes("${") && !hasWildcard(path) && sources.list(path).length > 0);
  const reads = node.cache.reads.map((path) => isFolder(path) ? path.replace(/\/*$/, "/**") : path);
  const skill = "skill" in node && node.skill && findSkill(node.skill, sources);
  node.cache.reads = skill ? [...reads, `${escapeTemplate(escapeGlob(skill.directory))}/**`] : reads;
}
