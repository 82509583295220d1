/** A PRD's sections, each with the names that other templates give it. */
export const PRD_SECTIONS: Readonly<Record<string, string[]>> = {
  "Summary": ["Overview", "Executive summary"],
  "Problem and context": ["Background", "Problem", "Problem statement", "Context"],
  "Users and jobs": ["Personas", "Users", "Target users"],
  "Goals and success signals": ["Objectives", "Goals", "Success metrics"],
  "Non-goals": ["Out of scope"],
  "Functional scope": ["Requirements", "Functional requirements", "Scope"],
  "Constraints and assumptions": ["Constraints", "Assumptions"],
  "Acceptance criteria": ["Definition of done"],
  "Dependencies and risks": ["Risks", "Dependencies"],
  "Priorities and phasing": ["Roadmap", "Priorities", "Phasing"],
  "References": ["Links"],
};

export const HLD_SECTIONS = [
  "Decision summary",
  "Context and scope",
  "Proposed design",
  "Key decisions and trade-offs",
  "Delivery and risks",
  "Open questions",
] as const;

export const LLD_SECTIONS = [
  "Change summary",
  "Existing seam",
  "Proposed changes",
  "Data model and migrations",
  "API and client contract",
  "State and flows",
  "Failure and operational behavior",
  "Implementation sequence",
  "Verification",
] as const;

/** A name without what does not change its meaning: case, accents, punctuation and leading numbers. */
export function nameKey(name: string): string {
  return name
    .normalize("NFKD")
    .toLowerCase()
    .replaceAll("&", "and")
    .replace("behaviour", "behavior")
    .replace(/[^\p{L}\p{N}]/gu, "")
    .replace(/^\d+/, "");
}
