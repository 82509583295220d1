// Deno's declaration emitter does not load Node's types unasked, and some libraries name them.
/// <reference lib="node" />
export * from "../../mod.ts";
