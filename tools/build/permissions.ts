/** How far below the project root the binary can be started and still find it. */
const MAX_DEPTH = 32;

/** What `findRoot` looks for in each folder above. */
const ROOT_MARKERS = Array.from({ length: MAX_DEPTH }, (_, level) => "../".repeat(level + 1))
  .flatMap((folder) => [`${folder}.maestro`, `${folder}.git/HEAD`]);

/** Paths are relative to wherever the binary starts. docs/install.md explains each line. */
export const PERMISSIONS: string[] = [
  `--allow-read=${[".", ...ROOT_MARKERS].join(",")}`,
  "--allow-write=.",
  "--allow-net=127.0.0.1",
  "--allow-env",
  "--allow-run",
  "--no-prompt",
];
