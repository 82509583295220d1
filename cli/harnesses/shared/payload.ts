// Reading JSON from a harness, in which any field may be missing or of another type.
import { isValues, type Json, type Values } from "../../../engine/base/json.ts";

/** The value as an object; an empty one if it is anything else. */
export function fields(value: Json | undefined): Values {
  return isValues(value) ? value : {};
}

/** The objects in a list. */
export function objects(value: Json | undefined): Values[] {
  return Array.isArray(value) ? value.filter(isValues) : [];
}

/** The value, if it is text and not empty. */
export function text(value: Json | undefined): string | undefined {
  return typeof value === "string" && value ? value : undefined;
}
