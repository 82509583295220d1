/** How many sets of values are tried for one step, or for the start of a run. */
const MAX_COMBINATIONS = 64;

/** One pick from each list, those that depart least from the first picks coming first. `cut` if some were left out. */
export function combinations<T>(lists: T[][]): { picks: T[][]; cut: boolean } {
  const found = [{ pick: lists.map(([first]) => first), from: 0 }];
  for (const { pick, from } of found) {
    for (let index = from; index < lists.length; index++) {
      for (const other of lists[index].slice(1)) {
        if (found.length === MAX_COMBINATIONS) return { picks: found.map((one) => one.pick), cut: true };
        found.push({ pick: pick.with(index, other), from: index + 1 });
      }
    }
  }
  return { picks: found.map((one) => one.pick), cut: false };
}
