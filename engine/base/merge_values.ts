import { isValues, mapValues, own, type Values } from "./json.ts";

/** `above` over `below`, with maps merged at every depth. */
export function mergeValues(below: Values, above: Values): Values {
  const merged = mapValues(above, (value, key) => {
    const other = own(below, key);
    return isValues(value) && isValues(other) ? mergeValues(other, value) : value;
  });
  return { ...below, ...merged };
}
