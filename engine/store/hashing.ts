import { bytesToHex } from "@noble/hashes/utils.js";

/**
 * The same hash as `digest`, for a caller that can wait. The system's SHA-256 is asynchronous, but in a process
 * that has just started it is ten times quicker than the JavaScript one.
 */
export async function nativeDigest(normalized: string | Uint8Array): Promise<string> {
  const bytes = typeof normalized === "string" ? new TextEncoder().encode(normalized) : normalized;
  return bytesToHex(new Uint8Array(await crypto.subtle.digest("SHA-256", bytes as Uint8Array<ArrayBuffer>)));
}
