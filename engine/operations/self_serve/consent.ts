/**
 * What a change to the tiers would harm, and whether a person has accepted each harm.
 *
 * @module
 */
import { MaestroError } from "../../base/errors.ts";

/** `true` accepts every harm, as `--force` does. A list accepts just those, in the words of {@link HarmError}. */
export type Consent = boolean | string[];

/** Names every harm at once, so that accepting one never hides another. */
export class HarmError extends MaestroError {
  /** @param harms Each completes "This would …". */
  constructor(message: string, advice: string, readonly harms: string[]) {
    super("setup", message, advice);
  }
}

export function isAccepted(harms: string[], consent: Consent): boolean {
  return consent === true || harms.every((harm) => consent && consent.includes(harm));
}
