import { parseTemplate } from "./templates/template.ts";

/** Whether the author's own text in a path template makes it a glob. Substituted values never do. */
export function hasWildcard(template: string): boolean {
  return parseTemplate(template).some((part) => typeof part === "string" && /[*?[{]/.test(part));
}

/** Makes text that a glob matches literally. */
export function escapeGlob(text: string): string {
  return text.replace(/[*?[\]{}()!+@|\\]/g, "\\$&");
}
