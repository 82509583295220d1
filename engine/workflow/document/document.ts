/** The one reader of the YAML and JSON that people write: workflows, scenarios, config and front matter. @module */
import { constructFromEvents, type Event, EVENT_ID, parseEvents, YAMLException } from "js-yaml";
import { DOCUMENT_LIMITS, expansionExcess, limitOf } from "./document_limits.ts";

import type { Json } from "../../base/json.ts";
import { canMend, mend, restore } from "./python_yaml_slips.ts";
import { Positions, type Spot } from "./positions.ts";
import type { Finding, Problem } from "../problem.ts";
import { normalizeText } from "../../base/text.ts";
import { explain } from "./yaml_errors.ts";
import { resolveScalars, YAML_TAGS } from "./yaml_tags.ts";

export interface Document {
  file: string;
  /** Without a BOM or carriage returns. */
  text: string;
  /** `null` for an empty file; `undefined` when the text cannot be read. */
  readonly value: Json | undefined;
  /** The value, with a `Spelled` for each scalar like `007`. It is what `checkShape` takes. */
  tree: unknown;
  /** Why the text cannot be read; empty when it can. */
  problems: Problem[];
  /** Slips that were let by, and that other YAML readers would refuse. */
  warnings: Problem[];
  /** Gives a finding its line, column and source text. */
  place(finding: Finding): Problem;
}

export function readDocument(file: string, rawText: string): Document {
  const text = normalizeText(rawText);
  /** What the parser reads: the text, with any slips mended. */
  let source = text;
  const positions = new Positions(text, () => source);
  const problems: Problem[] = [];
  const warnings: Problem[] = [];
  const refuse = (code: string, message: string, spot: Spot = positions.at(0)): undefined => {
    problems.push({ level: "error", code, message, file, ...spot });
  };

  const parseMending = (): Event[] => {
    // Each mend parses again, so together they may read only as much as the largest file holds.
    for (let read = text.length;; read += text.length) {
      try {
        return parseEvents(source, { maxDepth: DOCUMENT_LIMITS.depth });
      } catch (error) {
        if (!(error instanceof YAMLException && error.mark)) throw error;
        const mended = read < DOCUMENT_LIMITS.characters && canMend(text) &&
          mend(source, error.mark.position, error.reason);
        if (!mended) throw error;
        source = mended.text;
        if (!mended.warning) continue;
        const message = `${mended.warning}: it is read as text here, but is not YAML`;
        warnings.push({
          level: "warning",
          code: "loose-yaml",
          message,
          file,
          ...positions.at(error.mark.position),
        });
      }
    }
  };

  const parse = (): unknown => {
    if (text.length > DOCUMENT_LIMITS.characters) {
      const spot = { line: 1, column: 1, length: 1, source: "" };
      return refuse("too-large", `File is over the limit of ${limitOf("characters")}: split it`, spot);
    }
    const garbled = text.indexOf("\0");
    if (garbled >= 0) {
      return refuse("bad-yaml", "File is not UTF-8 text: save it as UTF-8", positions.at(garbled));
    }
    const events = parseMending();
    const options = { source, schema: YAML_TAGS, maxTotalMergeKeys: DOCUMENT_LIMITS.values };
    const [tree = null, ...others] = constructFromEvents(events, options).filter((one) => one !== null);
    if (others.length) {
      const spot = positions.at(text.lastIndexOf("\n---") + 1, 3);
      return refuse("bad-yaml", "File holds more than one YAML document: keep one", spot);
    }
    const alias = text.includes("*") ? events.findLast((event) => event.type === EVENT_ID.ALIAS) : undefined;
    const excess = alias && expansionExcess(tree);
    if (!excess) return source === text ? tree : restore(tree);
    const spot = positions.at(alias.anchorStart - 1, alias.anchorEnd - alias.anchorStart + 1);
    return refuse("too-large", `Aliases expand ${excess}`, spot);
  };

  let tree: unknown;
  try {
    tree = parse();
  } catch (error) {
    // The parser also lets a URIError out, for a tag with a stray "%".
    const { reason, mark } = error instanceof YAMLException
      ? error
      : { reason: String(error), mark: undefined };
    const spot = positions.at(Math.min(mark?.position ?? 0, text.trimEnd().length));
    refuse(
      /maxDepth|maxTotal/.test(reason) ? "too-large" : "bad-yaml",
      explain(reason, spot, text, /\.json$/i.test(file)),
      spot,
    );
  }

  let value: Json | undefined;
  return {
    file,
    text,
    tree,
    problems,
    warnings,
    get value() {
      return value ??= resolveScalars(tree, "value");
    },
    place({ level, code, message, suggestion, ...where }) {
      return { level, code, message, file, ...positions.find(where), ...(suggestion && { suggestion }) };
    },
  };
}
