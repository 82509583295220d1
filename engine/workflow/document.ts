/** The one reader of the YAML and JSON that people write: workflows, scenarios, config and front matter. @module */
import { constructFromEvents, EVENT_ID, parseEvents, YAMLException } from "js-yaml";
import { isValues, type Json } from "./json.ts";
import { Positions, type Spot } from "./positions.ts";
import type { Finding, Problem } from "./problem.ts";
import { normalizeText } from "./text.ts";
import { Spelled, unspell, YAML_TAGS } from "./yaml_tags.ts";

export const DOCUMENT_LIMITS = {
  /** Of the text, and of what its aliases expand to. */
  characters: 16_000_000,
  /** Values that aliases may expand to. */
  values: 1_000_000,
  depth: 64,
} as const;

export interface Document {
  file: string;
  /** Without a BOM or carriage returns. */
  text: string;
  /** `null` for an empty file; `undefined` when the text cannot be read, and `problems` says why. */
  readonly value: Json | undefined;
  /** The value, with a `Spelled` for each scalar like `007`. It is what `checkShape` takes. */
  tree: unknown;
  problems: Problem[];
  /** Gives a finding its line, column and source text. */
  place(finding: Finding): Problem;
}

export function readDocument(file: string, rawText: string): Document {
  const text = normalizeText(rawText);
  const positions = new Positions(text);
  const problems: Problem[] = [];
  const refuse = (code: string, message: string, spot: Spot = positions.at(0)): undefined => {
    problems.push({ level: "error", code, message, file, ...spot });
  };

  const parse = (): unknown => {
    if (text.length > DOCUMENT_LIMITS.characters) {
      const message = `File is over the limit of ${count(DOCUMENT_LIMITS.characters)} characters: split it`;
      return refuse("too-large", message, { line: 1, column: 1, length: 1, source: "" });
    }
    if (text.includes("\0")) return refuse("bad-yaml", "File is not UTF-8 text: save it as UTF-8");
    const events = parseEvents(text, { maxDepth: DOCUMENT_LIMITS.depth });
    const options = { source: text, schema: YAML_TAGS, maxTotalMergeKeys: DOCUMENT_LIMITS.values };
    const [tree = null, ...others] = constructFromEvents(events, options).filter((one) => one !== null);
    if (others.length) {
      const spot = positions.at(text.lastIndexOf("\n---") + 1, 3);
      return refuse("bad-yaml", "File holds more than one YAML document: keep one", spot);
    }
    const alias = events.findLast((event) => event.type === EVENT_ID.ALIAS);
    const excess = alias && expansionExcess(tree);
    if (!excess) return tree;
    const spot = positions.at(alias.anchorStart - 1, alias.anchorEnd - alias.anchorStart + 1);
    return refuse("too-large", `Aliases expand ${excess}`, spot);
  };

  let tree: unknown;
  try {
    tree = parse();
  } catch (error) {
    if (!(error instanceof YAMLException)) throw error;
    const spot = positions.at(Math.min(error.mark?.position ?? 0, text.trimEnd().length));
    refuse(error.reason.includes("max") ? "too-large" : "bad-yaml", explain(error.reason, spot), spot);
  }

  let value: Json | undefined;
  return {
    file,
    text,
    tree,
    problems,
    get value() {
      return value ??= unspell(tree, "value");
    },
    place({ level, code, message, suggestion, ...where }) {
      return { level, code, message, file, ...positions.find(where), ...(suggestion && { suggestion }) };
    },
  };
}

/** Says which limit a tree passes once its shared parts are written out, without writing them out. */
function expansionExcess(tree: unknown): string | undefined {
  let values = 0;
  let characters = 0;
  const walk = (value: unknown, depth: number): string | undefined => {
    if (depth > DOCUMENT_LIMITS.depth) return `into themselves, or more than ${DOCUMENT_LIMITS.depth} deep`;
    if (++values > DOCUMENT_LIMITS.values) return `to more than ${count(DOCUMENT_LIMITS.values)} values`;
    if (typeof value === "string" || value instanceof Spelled) characters += String(value).length;
    else if (Array.isArray(value) || isValues(value)) {
      for (const [key, item] of Object.entries(value)) {
        characters += key.length;
        const excess = walk(item, depth + 1);
        if (excess) return excess;
      }
    }
    if (characters > DOCUMENT_LIMITS.characters) {
      return `to more than ${count(DOCUMENT_LIMITS.characters)} characters`;
    }
  };
  return walk(tree, 0);
}

/** Puts the parser's complaint in an author's terms, with the way out for the usual slips. */
function explain(reason: string, { source, column }: Spot): string {
  if (reason.includes("maxDepth")) return `Lists and maps nest more than ${DOCUMENT_LIMITS.depth} deep`;
  if (reason.includes("maxTotal")) {
    return `Aliases expand to more than ${count(DOCUMENT_LIMITS.values)} values`;
  }
  if (reason.includes("duplicated")) {
    return `Key "${/^[^:"']*/.exec(source.slice(column - 1))![0].trim()}" appears twice: keep one`;
  }
  const complaint = `Cannot read the YAML: ${reason}`;
  if (/^ *\t/.test(source)) return `${complaint}. Indent with spaces, not tabs`;
  if (/^(?:<{7}|={7}|>{7})/.test(source)) return `${complaint}. Resolve the merge conflict`;
  if (/^\s*[\u00A0\u3000]/.test(source)) return `${complaint}. Indent with plain spaces`;
  if (source.slice(column - 2, column + 1).startsWith("${")) {
    return `${complaint}. Inside [ ] or { }, put quotes around text that holds a placeholder`;
  }
  if (source[column - 1] === ":" && source.slice(0, column - 1).includes(": ")) {
    return `${complaint}. Put quotes around text that holds ": "`;
  }
  return complaint;
}

function count(amount: number): string {
  return String(amount).replace(/\B(?=(\d{3})+$)/g, ",");
}
