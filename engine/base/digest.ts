import { sha256 } from "@noble/hashes/sha2.js";
import { bytesToHex } from "@noble/hashes/utils.js";
import { normalizeText } from "./text.ts";

/** SHA-256 of text, ignoring line endings and a BOM. */
export function digest(text: string): string {
  return digestChunks([new TextEncoder().encode(normalizeText(text))]);
}

/** SHA-256 of raw bytes that need not be in memory at once. */
export function digestChunks(chunks: Iterable<Uint8Array>): string {
  const hash = sha256.create();
  for (const chunk of chunks) hash.update(chunk);
  return bytesToHex(hash.digest());
}
