/**
 * The exit code of each kind of failure.
 *
 * @internal
 */
export const EXIT_CODES = { lint: 1, usage: 2, setup: 3, transition: 4 } as const;

/** What went wrong, which decides the exit code. */
export type ErrorKind = keyof typeof EXIT_CODES;

/** A failure that the user can act on. Its message names the cause and the place; `advice` is the way out. */
export class MaestroError extends Error {
  /** As `Error` has it. */
  override readonly name = "MaestroError";

  /** `advice` says the way out. */
  constructor(readonly kind: ErrorKind, message: string, readonly advice?: string, options?: ErrorOptions) {
    super(message, options);
  }
}

/** Words any thrown value for a person or an agent, without a stack trace. */
export function describeError(error: unknown): string {
  if (error instanceof MaestroError && error.advice) return `${error.message}\n${error.advice}`;
  return error instanceof Error ? error.message : String(error);
}
