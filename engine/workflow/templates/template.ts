import { MaestroError } from "../../base/errors.ts";
import { type Json, mapStrings } from "../../base/json.ts";

/** One `${...}`. Its name is itself a template, because placeholders nest. */
export interface Placeholder {
  name: TemplatePart[];
  /** As written, braces included. */
  source: string;
  /** Where `source` starts in the template. */
  offset: number;
}

export type TemplatePart = string | Placeholder;

/** Gives the value of a dotted name, or `undefined` when there is none. */
export type Lookup = (name: string) => Json | undefined;

export const MAX_PLACEHOLDER_DEPTH = 8;

export class TemplateError extends MaestroError {
  constructor(message: string, readonly offset: number) {
    super("lint", message, 'Write "$${" for a literal "${"');
  }
}

/**
 * Splits a template into text and placeholders. `$${` is a literal `${`.
 *
 * @throws {TemplateError} If a placeholder is empty, never closed or nested too deeply.
 */
export function parseTemplate(template: string): TemplatePart[] {
  if (!template.includes("${")) return template ? [template] : [];
  const open: { outer: TemplatePart[]; offset: number }[] = [];
  let parts: TemplatePart[] = [];
  let position = 0;
  const addText = (text: string): void => {
    if (typeof parts.at(-1) === "string") parts[parts.length - 1] += text;
    else if (text) parts.push(text);
  };
  for (const { 0: mark, index } of template.matchAll(/\$\$\{|\$\{|\}/g)) {
    addText(template.slice(position, index));
    position = index + mark.length;
    if (mark === "${") {
      if (open.length === MAX_PLACEHOLDER_DEPTH) {
        throw new TemplateError(`Placeholders nest more than ${MAX_PLACEHOLDER_DEPTH} deep`, index);
      }
      open.push({ outer: parts, offset: index });
      parts = [];
    } else if (mark === "}" && open.length) {
      const { outer, offset } = open.pop()!;
      if (!parts.length) throw new TemplateError("Placeholder is empty", offset);
      outer.push({ name: parts, source: template.slice(offset, position), offset });
      parts = outer;
    } else addText(mark === "}" ? mark : "${");
  }
  if (open.length) throw new TemplateError('Placeholder has no closing "}"', open[0].offset);
  addText(template.slice(position));
  return parts;
}

/** Makes text that a template will reproduce as it is. */
export function escapeTemplate(text: string): string {
  return text.replaceAll("${", () => "$${");
}

/** The placeholder, when the template is one and nothing else. */
export function lonePlaceholder(parts: TemplatePart[]): Placeholder | undefined {
  return parts.length === 1 && typeof parts[0] !== "string" ? parts[0] : undefined;
}

/** How a value reads inside text: nothing for null, JSON for lists and objects. */
export function toText(value: Json | undefined): string {
  if (value === undefined || value === null) return "";
  if (typeof value !== "object") return String(value);
  // One line, spaced as people write it, since a condition may compare it with a literal.
  return JSON.stringify(value, null, 1).replace(/(,?)\n */g, (_, comma) => comma && ", ");
}

export function nameOf(placeholder: Placeholder, lookup: Lookup): string {
  return renderParts(placeholder.name, lookup).trim();
}

function renderParts(parts: TemplatePart[], lookup: Lookup): string {
  let text = "";
  for (const part of parts) text += typeof part === "string" ? part : toText(lookup(nameOf(part, lookup)));
  return text;
}

/** Fills a template in. What is substituted is never scanned again. */
export function renderText(template: string, lookup: Lookup): string {
  return renderParts(parseTemplate(template), lookup);
}

/** Fills in every string of a value. A lone placeholder keeps its type; a missing one is empty text. */
export function renderValue(value: Json, lookup: Lookup): Json {
  return mapStrings(value, (template) => {
    const parts = parseTemplate(template);
    const lone = lonePlaceholder(parts);
    return lone ? lookup(nameOf(lone, lookup)) ?? "" : renderParts(parts, lookup);
  });
}
