// Deno's declaration emitter does not load Node's types unasked, and some libraries name them.
/// <reference lib="node" />
export {};

declare global {
  /** Node's types name this one, which TypeScript's for the DOM lack. */
  type TransformerCancelCallback = (reason: unknown) => void | PromiseLike<void>;
}
