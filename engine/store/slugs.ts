import { slugify } from "./ledger.ts";

const ASCII = /^[ -~]*$/;
const PATH = /^\S*[\\/]\S*$/;

/**
 * The slug that a person means by a name: `PROJ-123` is `proj-123`, and `Тёмная тема` is `temnaya-tema`. Letter case
 * is dropped because some disks ignore it. A path, or text with nothing to keep, stays as it is, to be refused.
 */
export async function slugOf(name: string): Promise<string> {
  return ASCII.test(name) || PATH.test(name) ? asciiSlugOf(name) : await slugifyAnyScript(name) || name;
}

/** The same, for a caller that cannot wait. It leaves text in another script as it is. */
export function asciiSlugOf(name: string): string {
  if (/^[a-zA-Z0-9][\w.-]*$/.test(name)) return name.toLowerCase();
  return ASCII.test(name) && !PATH.test(name) && slugify(name) || name;
}

/** The table of letters is large, so it is loaded only for text that needs it. */
export async function slugifyAnyScript(text: string): Promise<string> {
  return slugify(ASCII.test(text) ? text : (await import("any-ascii")).default(text.normalize()));
}
