/**
 * Renaming something that others refer to. Each function changes a draft of the document in place.
 *
 * @module
 */
import { isValues, type Json, type Values } from "../../engine/base/json.ts";
import { escapeRegExp } from "../../engine/base/text.ts";
import type { DocumentPath } from "../../engine/workflow/problem.ts";
import { toText } from "../../engine/workflow/templates/template.ts";
import { asMaps, referencesOf } from "../diagram/diagram.ts";
import { keyOf, mapAt, tracksAt, valueAt } from "../diagram/levels.ts";
import { setAt } from "./values.ts";

/** No workflow's text holds it. */
const MARK = "\0";

/** Renames a step, with every route and placeholder that means it. */
export function renameStep(draft: Values, path: DocumentPath, id: string): void {
  const step = mapAt(draft, path)!;
  const old = toText(step.id);
  step.id = id;
  const siblings = asMaps(valueAt(draft, path.slice(0, -1)));
  // A route to "end" or "abort" never meant a step, whatever the step was called.
  if (["", "end", "abort"].includes(old) || siblings.some((other) => other.id === old)) return;
  for (const other of siblings) {
    for (const { at, target } of referencesOf(other)) if (target === old) setAt(other, at, id);
  }
  const owner = mapAt(draft, path.slice(0, -2))!;
  if (owner.start === old) owner.start = id;
  followStep(draft, path, old, old, id);
}

/** Renames an option of the gate at `path`, with every condition that compares the gate's choice with it. */
export function renameOption(draft: Values, path: DocumentPath, from: string, to: string): void {
  const gate = mapAt(draft, path)!;
  asMaps(gate.options).find(({ id }) => toText(id) === from)!.id = to;
  // Following the output to a name that nothing else has finds just the placeholders that mean this gate's.
  const marked = `choice${MARK}`;
  followOutput(draft, path, "choice", marked);
  mapTexts(draft, (text, at) => {
    const compared = at.includes("when") ? renameCompared(text, `${marked}\\s*\\}`, from, to) : text;
    return compared.replaceAll(MARK, "");
  });
}

/** Changes a literal wherever a condition compares it with a placeholder whose end matches `ending`. */
export function renameCompared(condition: string, ending: string, from: string, to: string): string {
  const subject = String.raw`["']?\$\{[^{}]*${ending}["']?`;
  const literal = String.raw`(?<![^\s,(\[=])(["']?)${escapeRegExp(from)}\1(?![^\s,)\]=!])`;
  const spelled = /^[\w.-]+$/.test(to) ? to : JSON.stringify(to);
  const comparison = new RegExp(
    String.raw`(${subject}\s*)([=!]=\s*(?:"[^"]*"|'[^']*'|[^\s)]+)|(?:not\s+)?in\s*\[[^\]]*\])` +
      String.raw`|((?:"[^"]*"|'[^']*'|[^\s(]+)\s*[=!]=\s*)(${subject})`,
    "g",
  );
  const renamed = (part = ""): string => part.replace(new RegExp(literal, "g"), () => spelled);
  return condition.replace(
    comparison,
    (_, first = "", after, before, last = "") => first + renamed(after) + renamed(before) + last,
  );
}

/** Changes every text in a value, in place. */
export function mapTexts(
  value: Json,
  change: (text: string, at: DocumentPath) => string,
  at: DocumentPath = [],
): Json {
  if (typeof value === "string") return change(value, at);
  const keys = Array.isArray(value) ? [...value.keys()] : isValues(value) ? Object.keys(value) : [];
  for (const key of keys) setAt(value, [key], mapTexts(valueAt(value, [key])!, change, [...at, key]));
  return value;
}

/** Has the placeholders follow an output of the step at `path` to its new name. */
export function followOutput(draft: Values, path: DocumentPath, from: string, to: string): void {
  const id = toText(mapAt(draft, path)!.id);
  followStep(draft, path, id, `${id}.outputs.${from}`, `${id}.outputs.${to}`);
}

/** Has the placeholders follow an input of the workflow to its new name. */
export function followInput(draft: Values, from: string, to: string): void {
  rewrite(draft, [], `inputs.${from}`, `inputs.${to}`);
}

/** `from` and `to` are what follows `steps.` in the placeholders that mean the step known as `id`. */
function followStep(draft: Values, path: DocumentPath, id: string, from: string, to: string): void {
  const ownerPath = path.slice(0, -2);
  const owner = mapAt(draft, ownerPath)!;
  // An inner step of the same id hides this one.
  const hiddenIn = (at: DocumentPath): string[] => {
    const tracks = tracksAt(draft, at).filter(({ steps }) => steps.some(({ step }) => step.id === id));
    const outputsToo = tracks.length && mapAt(draft, at)!.type !== "parallel";
    return [...tracks.map(({ key }) => key), ...outputsToo ? [keyOf([...at, "outputs"])] : []];
  };
  for (const key of [String(path.at(-2)), "outputs"]) {
    if (owner[key] === undefined) continue;
    owner[key] = rewrite(owner[key], [...ownerPath, key], `steps.${from}`, `steps.${to}`, hiddenIn);
  }
  const dag = `steps.${toText(owner.id)}.steps.`;
  if (owner.type === "dag") rewrite(draft, [], dag + from, dag + to);
}

/** Changes how placeholders begin, throughout a value but for the parts whose keys `hiddenIn` gives. */
export function rewrite(
  root: Json,
  rootPath: DocumentPath,
  from: string,
  to: string,
  hiddenIn: (at: DocumentPath) => string[] = () => [],
): Json {
  const pattern = new RegExp(
    String.raw`(?<!\$)(\$\{\s*)${escapeRegExp(from)}(?=\s*[.}])`,
    "g",
  );
  const hidden = new Set<string>();
  const walk = (value: Json, at: DocumentPath): Json => {
    if (hidden.has(keyOf(at))) return value;
    if (typeof value === "string") return value.replace(pattern, (_, opening) => opening + to);
    if (isValues(value)) { for (const key of hiddenIn(at)) hidden.add(key); }
    const keys = Array.isArray(value) ? [...value.keys()] : isValues(value) ? Object.keys(value) : [];
    for (const key of keys) setAt(value, [key], walk(valueAt(value, [key])!, [...at, key]));
    return value;
  };
  return walk(root, rootPath);
}
