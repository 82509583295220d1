const TAIL_BYTES = 4096;

/** The end of a file of any size, and whether there is more before it. */
export function readEnd(path: string, maxBytes: number): { text: string; isCut: boolean } {
  const file = Deno.openSync(path);
  try {
    const { size } = file.statSync();
    const bytes = new Uint8Array(Math.min(size, maxBytes));
    file.seekSync(size - bytes.length, Deno.SeekMode.Start);
    const text = new TextDecoder().decode(bytes.subarray(0, file.readSync(bytes) ?? 0));
    return { text, isCut: size > bytes.length };
  } finally {
    file.close();
  }
}

/** The last lines of a log. */
export function logTail(path: string, lines: number): string[] {
  try {
    const text = readEnd(path, TAIL_BYTES).text.trimEnd();
    return text ? text.split(/\r\n?|\n/).slice(-lines) : [];
  } catch {
    // The step may have removed its own log.
    return [];
  }
}
