/** A document's sections, each with whether it is required. The others are left out where they do not apply. */
export type Sections = Readonly<Record<string, boolean>>;

export const PRD_SECTIONS = {
  "Summary": true,
  "Problem and context": false,
  "Users and jobs": false,
  "Goals and success signals": false,
  "Non-goals": false,
  "Functional scope": true,
  "Constraints and assumptions": false,
  "Acceptance criteria": true,
  "Dependencies and risks": false,
  "Priorities and phasing": false,
  "References": false,
};

export const HLD_SECTIONS = {
  "Decision summary": true,
  "Context and scope": false,
  "Proposed design": true,
  "Key decisions and trade-offs": false,
  "Delivery and risks": false,
  "Open questions": false,
};

export const LLD_SECTIONS = {
  "Change summary": true,
  "Existing seam": true,
  "Proposed changes": true,
  "Data model and migrations": false,
  "API and client contract": false,
  "State and flows": false,
  "Failure and operational behavior": false,
  "Implementation sequence": true,
  "Verification": true,
};

/** The headings under which other templates keep what must be true, the most exact first. */
export const CRITERIA_HEADINGS: readonly RegExp[] = [
  anyOf(
    "Acceptance criteria, Acceptance scenario, Acceptance test, Criterios de aceptación, Critérios de aceit, " +
      "Escenarios de aceptación, Critères d'acceptation, Criteri di accettazione, Akzeptanzkriterien, " +
      "Abnahmekriterien, Критерии приёмки, 验收标准, 验收场景, 驗收標準, 受け入れ基準, 受け入れ条件, " +
      "受入基準, 受け入れシナリオ, 인수 조건, 수용 기준",
  ),
  anyOf("Definition of done"),
  /(?<!non|no)(?:functionalrequirement|requisitosfuncion|requerimientosfuncion)|(?<![非])(?:功能需求|機能要件)/,
  anyOf("User scenarios, User stories, Success criteria, Historias de usuario"),
  /^(?:(?:core|key|main|product|mvp|feature|user)*(?:requirements|features)|functionalscope|inscope|scope$)/,
  anyOf("Funcionalidades, Fonctionnalités, 主要機能, 核心功能, 用户故事"),
];

function anyOf(names: string): RegExp {
  return new RegExp(names.split(", ").map(nameKey).join("|"));
}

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
