/** How V8 is set up in the binary and the launcher, for processes that mostly live some 30 ms. */
const FLAGS = [
  // A per-step call stays under this, and so starts no compiler thread. The first wait on that thread's mutex has
  // V8 sleep for 3 ms to time the CPU.
  "--baseline-batch-compilation-threshold=80000",
  // Optimised code would arrive too late to help a compile, and making it adds a seventh to the work.
  "--invocation-count-for-maglev=5000",
  "--invocation-count-for-turbofan=30000",
  // A nursery of 8 MB spares a compile its collections. Letting it grow costs a long run 60 MB, and gains no time.
  "--min-semi-space-size=8",
  "--max-semi-space-size=8",
  // Maestro shows no local time, and would load ICU's time zones for the first date that it makes.
  "--no-icu-timezone-data",
  // Otherwise each missing file, being an exception, has V8 parse the functions on the stack again.
  "--no-enable-lazy-source-positions",
  // Most patterns run a few times, on short text. One that runs more, or on long text, is still compiled.
  "--regexp-tier-up-ticks=100",
  "--no-regexp-peephole-optimization",
];

export const V8_TUNING = `--v8-flags=${FLAGS.join(",")}`;
