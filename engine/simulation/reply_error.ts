import type { Node } from "../workflow/plan.ts";
import { nearest } from "../base/suggest.ts";
import { quoteAll } from "../base/text.ts";
import type { Reply } from "./reply.ts";

const WORK = ["outputs", "fail", "final", "artifact", "files", "checks", "takes", "option"];
/** For what the simulator can run by itself. */
const RUNNABLE = [...WORK, "real"];

const KEYS: Record<Node["type"], string[]> = {
  builtin: RUNNABLE,
  subworkflow: RUNNABLE,
  parallel: RUNNABLE,
  map: RUNNABLE,
  dag: RUNNABLE,
  agent: WORK,
  script: [...WORK, "exit", "stdout"],
  gate: ["option", "input", "files", "takes"],
  interview: ["answers", "raise", "takes", "option"],
};

/** Why a reply suits none of the steps that its key names; nothing when it suits one. */
export function replyError(
  reply: Reply,
  key: string,
  nodes: Node[],
): { message: string; suggestion?: string } | undefined {
  const strayIn = ({ type }: Node): string | undefined =>
    Object.keys(reply).find((name) => !KEYS[type].includes(name));
  const suited = nodes.filter((node) => !strayIn(node));
  if (!suited.length) {
    return { message: `"${strayIn(nodes[0])}" is no reply to the ${nodes[0].type} step "${key}"` };
  }

  const { option } = reply;
  const gatesOnly = suited.every(({ type }) => type === "gate");
  if (option === undefined ? !gatesOnly : suited.some((node) => optionsAt(node).includes(option))) {
    return undefined;
  }
  const known = gatesOnly
    ? [...new Set(suited.flatMap((node) => node.type === "gate" ? node.options.map(({ id }) => id) : []))]
    : ["ok", "fail", ...optionsAt(suited[0])];
  return option === undefined
    ? { message: `The gate "${key}" needs one of its options: ${quoteAll(known)}` }
    : {
      message: `"${option}" is no reply to "${key}", which takes ${quoteAll(known)}`,
      suggestion: nearest(option, known),
    };
}

/** The author's options, and those of the questions that the engine may ask there. */
function optionsAt(node: Node): string[] {
  const own = node.type === "gate"
    ? node.options.map(({ id }) => id)
    : node.type === "interview"
    ? []
    : ["retry", "skip"];
  return [...own, "continue", "abort"];
}
