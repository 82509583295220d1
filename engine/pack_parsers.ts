/**
 * The parsers that a pack may use. Were they in `pack.ts`, every built-in would load them, which doubles a call.
 *
 * @module
 */
export { type Document, readDocument } from "./workflow/document/document.ts";
export { checkShape, type Hints, type Salvaged } from "./workflow/schema/shape.ts";
