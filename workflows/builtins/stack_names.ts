/** The stacks that have a pack of skills. */
export const STACKS = [
  "android",
  "angular",
  "db",
  "flutter",
  "go",
  "java",
  "kotlin",
  "node",
  "python",
  "react",
  "rust",
  "vue",
] as const;

export type Stack = typeof STACKS[number];
