/**
 * After a click, the next step's button or the next row's often lies under the pointer, and the second half of a
 * double click would press that too. So a button takes only the first, unless it is marked `data-repeats`.
 */
export function ignoreDoubleClicks(): void {
  addEventListener("click", (event) => {
    if (event.detail < 2 || !(event.target instanceof Element)) return;
    if (!event.target.closest("button:not([data-repeats]), .choice")) return;
    event.preventDefault();
    event.stopPropagation();
  }, { capture: true });
}
