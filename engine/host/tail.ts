import { setDeadline } from "../store/deadline.ts";

/** Passes a stream on and remembers its end. */
export class Tail {
  readonly #reader: ReadableStreamDefaultReader<Uint8Array>;
  readonly #reading: Promise<void>;
  #kept = new Uint8Array(0);
  #length = 0;

  constructor(stream: ReadableStream<Uint8Array>, readonly limit: number, pass: (chunk: Uint8Array) => void) {
    const reader = this.#reader = stream.getReader();
    this.#reading = (async () => {
      for (let next; !(next = await reader.read()).done;) {
        pass(next.value);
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

  /** Reads what is left, without waiting for a background process that holds the pipe open. */
  async finish(): Promise<string> {
    // Counting ticks, not time, lets pending reads through however busy the process is.
    let cancelTick: (() => void) | undefined;
    const tick = (left: number): void => {
      if (left) cancelTick = setDeadline(20, () => tick(left - 1));
      else this.#reader.cancel().catch(() => {});
    };
    tick(10);
    await this.#reading;
    cancelTick?.();
    return new TextDecoder().decode(this.#kept.subarray(0, this.#length).subarray(-this.limit));
  }
}
