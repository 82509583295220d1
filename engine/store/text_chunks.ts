const CARRIAGE_RETURN = 13;

const LINE_FEED = 10;

/** A file's bytes, a piece at a time. Each piece is overwritten by the next. */
export function* fileChunks(path: string): Generator<Uint8Array> {
  const file = Deno.openSync(path);
  try {
    const buffer = new Uint8Array(64 * 1024);
    for (let count; (count = file.readSync(buffer));) yield buffer.subarray(0, count);
  } finally {
    file.close();
  }
}

/** The same, as `normalizeText` would leave them. */
export function* textChunks(path: string): Generator<Uint8Array> {
  let afterReturn = false;
  let first = true;
  for (const bytes of fileChunks(path)) {
    const marked = first && bytes[0] === 0xef && bytes[1] === 0xbb && bytes[2] === 0xbf;
    const chunk = bytes.subarray(marked ? 3 : 0);
    first = false;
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
}
