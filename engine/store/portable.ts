/**
 * Keeps the project's own location out of tracked files, so that a run goes on in a clone at another path.
 *
 * In stored JSON the location reads `<project>`, spelled with an escape that `JSON.stringify` never writes.
 * Text that really says `<project>` is therefore left alone.
 *
 * @module
 */

const MARK = "\\u003cproject>";

function inJson(root: string): string {
  return JSON.stringify(root).slice(1, -1);
}

export function withoutRoot(json: string, root: string): string {
  const location = inJson(root);
  if (root.length < 2 || !json.includes(location)) return json;
  const literal = location.replace(/[^\w/]/g, "\\$&");
  return json.replace(new RegExp(`(?<=\\\\[nrt]|[^\\w.-])${literal}(?![\\w-]|\\.\\w)`, "g"), () => MARK);
}

export function withRoot(json: string, root: string): string {
  if (!json.includes(MARK)) return json;
  return json.replace(/\\\\|\\u003cproject>/g, (match) => match === MARK ? inJson(root) : match);
}
