/** Drops escape sequences and control characters, with which a step's output could redraw a question. */
export function printable(text: string): string {
  // deno-lint-ignore no-control-regex
  return text.replace(/\x1b\[[0-?]*[ -/]*[@-~]|(?![\n\t])\p{Cc}/gu, "");
}
