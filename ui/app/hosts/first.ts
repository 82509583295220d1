/**
 * The host that the page starts with. This runs before the rest of the script, so that the server gathers the
 * project while the page is still starting.
 *
 * @module
 */
import { DOWNLOADS } from "./downloads.ts";
import { serverHost } from "./server.ts";

export const FIRST_HOST = location.protocol === "file:" ? DOWNLOADS : serverHost();

/** A failure is left for the next look to tell. */
export const FIRST_LOOK = FIRST_HOST.workspace().catch(() => undefined);
