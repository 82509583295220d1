const CARRIAGE_RETURN = 13;

const LINE_FEED = 10;

/** A file's bytes as `normalizeText` would leave them, a piece at a time. */
export function* textChunks(path: string): Generator<Uint8Array> {
  const file = Deno.openSync(path);
  try {
    const buffer = new Uint8Array(64 * 1024);
    let afterReturn = false;
    for (let count, first = true; (count = file.readSync(buffer)); first = false) {
      const marked = first && count >= 3 && buffer[0] === 0xef && buffer[1] === 0xbb && buffer[2] === 0xbf;
      const chunk = buffer.subarray(marked ? 3 : 0, count);
      if (!afterReturn && !chunk.includes(CARRIAGE_RETURN)) {
        yield chunk;
        continue;
      }
      let kept = 0;
      for (const byte of chunk) {
        if (byte !== LINE_FEED || !afterReturn) chunk[kept++] = byte === CARRIAGE_RETURN ? LINE_FEED : byte;
        afterReturn = byte === CARRIAGE_RETURN;
      }
      yield chunk.subarray(0, kept);
    }
  } finally {
    file.close();
  }
}
