/**
 * How V8 is set up in the binary and the launcher, for processes that mostly live some 30 ms.
 *
 * A per-step call stays under the batch threshold, and so starts no compiler thread. The first wait on that
 * thread's mutex has V8 sleep for 3 ms to time the CPU. The larger nursery spares a compile its collections.
 */
export const V8_TUNING = "--v8-flags=--baseline-batch-compilation-threshold=80000,--min-semi-space-size=8";
