/** Tasks by a small whole rank, the lowest first. Of one rank the newest is first, so a trail is followed to its end. */
export class Agenda<Task> {
  readonly #ranks: Task[][] = [];
  #lowest = 0;

  add(rank: number, task: Task): void {
    (this.#ranks[rank] ??= []).push(task);
    this.#lowest = Math.min(this.#lowest, rank);
  }

  take(): Task | undefined {
    while (this.#lowest < this.#ranks.length && !this.#ranks[this.#lowest]?.length) this.#lowest++;
    return this.#ranks[this.#lowest]?.pop();
  }
}
