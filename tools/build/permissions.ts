import { CHECKOUTS } from "../../engine/store/checkouts.ts";

/** How far below the project root the binary can be started and still find it. */
const MAX_DEPTH = 32;

/** What `findRoot` looks for in each folder above. */
const ROOT_MARKERS = Array.from({ length: MAX_DEPTH }, (_, level) => "../".repeat(level + 1))
  .flatMap((folder) => [`${folder}.maestro`, `${folder}.git/HEAD`]);

/** How far below the top of its repository a project can lie. Its checkouts are beside that repository. */
const MAX_PROJECT_DEPTH = 8;
const CHECKOUT_FOLDERS = Array.from(
  { length: MAX_PROJECT_DEPTH },
  (_, level) => "../".repeat(level + 1) + CHECKOUTS,
);

/** Paths are relative to wherever the binary starts. docs/reference/install.md explains each line. */
export const PERMISSIONS: string[] = [
  `--allow-read=${[".", ...CHECKOUT_FOLDERS, ...ROOT_MARKERS].join(",")}`,
  `--allow-write=${[".", ...CHECKOUT_FOLDERS].join(",")}`,
  "--allow-net=127.0.0.1",
  "--allow-env",
  "--allow-run",
  "--no-prompt",
];
