import { isTask } from "../plan.ts";
import { findSkill } from "../skills.ts";
import { escapeTemplate } from "../templates/template.ts";
import type { NodeSite, Unit } from "../compiler/unit.ts";
import { escapeGlob } from "../wildcard.ts";

/** A cached step also reads the folder of its skill. */
export function widenCache({ sources }: Unit, { node }: NodeSite): void {
  if (!isTask(node) || !node.cache) return;
  const { reads } = node.cache;
  const skill = "skill" in node && node.skill && findSkill(node.skill, sources);
  node.cache.reads = skill ? [...reads, `${escapeTemplate(escapeGlob(skill.directory))}/**`] : reads;
}
