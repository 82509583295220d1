/** Writes the native condition that `subject` is, or is not, one of `literals`. */
export function writeCondition(subject: string, literals: string[], negated = false): string {
  const left = /\s/.test(subject) ? quote(subject) : subject;
  const words = literals.map((text) => /^[\w.-]+$/.test(text) ? text : quote(text));
  if (words.length === 1) return `${left} ${negated ? "!=" : "=="} ${words[0]}`;
  return `${left} ${negated ? "not in" : "in"} [${words.join(", ")}]`;
}

function quote(text: string): string {
  return `"${text.replace(/["\\]/g, "\\$&")}"`;
}

/** A list of one is written as its only item, as an author would. */
export function oneOrMany(items: string[]): string | string[] {
  return items.length === 1 ? items[0] : items;
}
