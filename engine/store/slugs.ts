import { slugify } from "./ledger.ts";

/**
 * The slug that a person means by a name: `PROJ-123` is `proj-123`, and `Тёмная тема` is `temnaya-tema`. Letter case
 * is dropped because some disks ignore it. A path, or text with nothing to keep, stays as it is, to be refused.
 */
export async function slugOf(name: string): Promise<string> {
  if (/^[a-z0-9][\w.-]*$/i.test(name)) return name.toLowerCase();
  return /^\S*[\\/]\S*$/.test(name) ? name : await slugifyAnyScript(name) || name;
}

/** The table of letters is large, so it is loaded only for text that needs it. */
export async function slugifyAnyScript(text: string): Promise<string> {
  return slugify(/^[ -~]*$/.test(text) ? text : (await import("any-ascii")).default(text.normalize()));
}
