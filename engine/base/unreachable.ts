/** Ends a choice among cases, so that adding a case fails to compile until it is handled. */
export function unreachable(value: never): never {
  throw new Error(`Cannot handle ${JSON.stringify(value)}`);
}
