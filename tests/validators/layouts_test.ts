// Where the acceptance criteria are found in documents that were written elsewhere.
import { deepEqual, equal } from "node:assert/strict";
import { readCriteria } from "../../workflows/builtins/validators/criteria.ts";
import { parseMarkdown } from "../../workflows/builtins/validators/markdown.ts";
import { expectComplaints } from "./support.ts";

const ARGS = { path: "spec.md", compatible: true };

/** Each holds the criteria "Adds" and "Lists", among text that is none. */
const LAYOUTS = {
  "Spec Kit": "# Feature Specification: Lists\n## User Scenarios & Testing *(mandatory)*\n" +
    "### User Story 1\nA shopper.\n\n**Acceptance Scenarios**:\n\n1. Adds\n\n---\n" +
    "### User Story 2\n**Why**: It sells.\n**Acceptance Scenarios**:\n1. Lists\n### Edge Cases\n- None\n" +
    "## Requirements\n- **FR-001**: Keeps",
  "Kiro": "# Requirements Document\n## Requirements\n### Requirement 1\n**User Story:** As a shopper\n" +
    "#### Acceptance Criteria\n1. Adds\n### Requirement 2\n#### Acceptance Criteria\n1. Lists\n## Notes\n- None",
  "stories with nested criteria":
    "## Stories\n- Saving\n- Acceptance criteria:\n  - Adds\n    - Twice\n  - Lists\n- Later",
  "ids that start again in each story":
    "### Acceptance criteria\n- AC1: Adds\n## Next\n### Acceptance criteria\n- AC1: Lists",
  "a checklist under level-1 headings":
    "# Lists\nText\n# 4. Acceptance Criteria (MVP)\n- [ ] Adds\n- [x] Lists\n# Risks\n- None",
  "a table":
    "## Functional Requirements\n| Id | What |\n|-|-|\n| 1 | Adds |\n| 2 | Lists |\n## Non-functional requirements\n- Fast",
  "requirement ids under any heading": "## Vereisten\n- REQ-1 Adds\n- REQ-2 Lists\n- Later",
  "a list with a remark that starts with an id":
    "## Acceptance criteria\nAC-01 to AC-02 are about the basket.\n\n- AC-01: Adds\n- AC-02: Lists",
  "Spanish": "## Resumen\n- Listas\n## Criterios de aceptación\n- Adds\n- Lists",
  "Chinese": "## 概述\n- 列表\n## 三、验收标准\n- Adds\n- Lists",
};

for (const [layout, text] of Object.entries(LAYOUTS)) {
  Deno.test(`criteria are found in ${layout}`, async () => {
    const found = readCriteria(parseMarkdown(text)).map(({ id, text }) => `${id} ${/Adds|Lists/.exec(text)}`);
    deepEqual(found, ["AC-01 Adds", "AC-02 Lists"]);
    await expectComplaints("validate_prd", ARGS, text, []);
  });
}

Deno.test("a PRD with nothing to test is told so, and a point that Spec Kit left open warns", async () => {
  await expectComplaints("validate_prd", ARGS, "# Requirements\n- A vision", [["#", /nothing to test/]]);
  const open = `${
    LAYOUTS["Spec Kit"]
  } [NEEDS CLARIFICATION: for how long?]\n- No [NEEDS CLARIFICATION] is left`;
  equal((await expectComplaints("validate_prd", ARGS, open, [])).warning_count, 1);
});
