/**
 * Numbers such as `0755` and `1.10`, which the engine keeps as typed wherever text is wanted. The builder holds
 * them as text, so that it neither shows nor copies them as 755 and 1.1.
 *
 * @module
 */
import { parseDocument, Scalar, visit } from "yaml";
import { readDocument } from "../../engine/workflow/document/document.ts";
import type { Json } from "../../engine/base/json.ts";
import { resolveScalars, Spelled } from "../../engine/workflow/document/yaml_tags.ts";

/** `undefined` when the text cannot be read. */
export function valueAsTyped({ value, tree }: ReturnType<typeof readDocument>): Json | undefined {
  return value && resolveScalars(tree, "text");
}

/** Takes the quotes off each copy of a number that `original` has only without them, so it is still a number. */
export function withSpellingsOf(original: unknown, edited: string): string {
  const leaves = leavesOf(original);
  const texts = new Set(leaves);
  const bare = new Set(
    leaves.filter((leaf) =>
      leaf instanceof Spelled && typeof leaf.value === "number" && !texts.has(leaf.text)
    ).map(String),
  );
  if (!bare.size) return edited;
  const copies: Scalar[] = [];
  visit(parseDocument(edited), {
    Scalar(key, node) {
      if (key !== "key" && node.type === Scalar.QUOTE_DOUBLE && bare.has(String(node.value))) {
        copies.push(node);
      }
    },
  });
  return copies.reduceRight(
    (text, { range, value }) => text.slice(0, range![0]) + value + text.slice(range![1]),
    edited,
  );
}

function leavesOf(tree: unknown): unknown[] {
  return tree && typeof tree === "object" && !(tree instanceof Spelled)
    ? Object.values(tree).flatMap(leavesOf)
    : [tree];
}
