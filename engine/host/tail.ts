import { setDeadline } from "../store/deadline.ts";

/** Passes a stream on and remembers its end. */
export class Tail {
  readonly #reader: ReadableStreamDefaultReader<Uint8Array>;
  readonly #reading: Promise<void>;
  #kept = new Uint8Array(0);
  #length = 0;
  #total = 0;

  constructor(stream: ReadableStream<Uint8Array>, readonly limit: number, pass: (chunk: Uint8Array) => void) {
    const reader = this.#reader = stream.getReader();
    this.#reading = (async () => {
      for (let next; !(next = await reader.read()).done;) {
        pass(next.value);
        this.#total += next.value.length;
        this.#keep(next.value.subarray(-limit));
      }
    })().catch(() => {});
  }

  #keep(chunk: Uint8Array): void {
    if (this.#length + chunk.length > 2 * this.limit) {
      this.#kept.copyWithin(0, this.#length - this.limit, this.#length);
      this.#length = this.limit;
    }
    const length = this.#length + chunk.length;
    if (length > this.#kept.length) {
      const grown = new Uint8Array(Math.min(2 * length, 2 * this.limit));
      grown.set(this.#kept);
      this.#kept = grown;
    }
    this.#kept.set(chunk, this.#length);
    this.#length = length;
  }

  /** The end of what has been read. */
  get bytes(): Uint8Array {
    return this.#kept.subarray(0, this.#length).subarray(-this.limit);
  }

  /** Whether there was more than `bytes` holds. */
  get isCut(): boolean {
    return this.#total > this.limit;
  }

  /** Reads what is left. False, after a moment, if a background process holds the pipe open. */
  ends(): Promise<boolean> {
    return new Promise((resolve) => {
      // Counting ticks, not time, lets pending reads through however busy the process is.
      let cancelTick: (() => void) | undefined;
      const tick = (left: number): void => {
        if (left) cancelTick = setDeadline(20, () => tick(left - 1));
        else resolve(false);
      };
      tick(10);
      this.#reading.then(() => {
        cancelTick?.();
        resolve(true);
      });
    });
  }

  /** Stops reading. */
  close(): Promise<void> {
    this.#reader.cancel().catch(() => {});
    return this.#reading;
  }
}
