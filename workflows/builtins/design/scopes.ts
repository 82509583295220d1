/** What a correction can name: the PRD, the HLD, some LLDs, the contract, the test cases, or all of them. */
export const CORRECTION_SCOPES = [
  "product",
  "architecture",
  "repository",
  "contract",
  "verification",
  "cross-cutting",
] as const;
