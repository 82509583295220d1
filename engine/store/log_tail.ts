const TAIL_BYTES = 4096;

/** The last lines of a log of any size. */
export function logTail(path: string, lines: number): string[] {
  try {
    const file = Deno.openSync(path);
    const bytes = new Uint8Array(Math.min(TAIL_BYTES, file.statSync().size));
    file.seekSync(-bytes.length, Deno.SeekMode.End);
    file.readSync(bytes);
    file.close();
    const text = new TextDecoder().decode(bytes).trimEnd();
    return text ? text.split(/\r\n?|\n/).slice(-lines) : [];
  } catch {
    // The step may have removed its own log.
    return [];
  }
}
