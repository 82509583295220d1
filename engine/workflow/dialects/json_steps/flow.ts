import type { Json, Values } from "../../../base/json.ts";

/** Sets a route's target, once the node that comes next is known. */
export type Exit = (target: string) => void;

/** Strings native nodes together in the order that they are added. */
export class Flow {
  readonly nodes: Values[] = [];
  /** The routes that lead to whatever is added next. */
  exits: Exit[] = [];

  /** Adds a node that the open routes lead to. Unless it has `exits` of its own, `next` leaves it. */
  add(node: Values, exits: Exit[] = [(target) => node.next = target]): void {
    this.leadTo(String(node.id));
    this.nodes.push(node);
    this.exits = exits;
  }

  leadTo(target: string): void {
    for (const exit of this.exits.splice(0)) exit(target);
  }

  /** The nodes as a map's steps, which run in the order written and so need `next` only to depart from it. */
  asBody(): Json[] {
    this.leadTo("end");
    this.nodes.forEach((node, index) => {
      if (node.next === (this.nodes[index + 1]?.id ?? "end")) delete node.next;
    });
    return this.nodes;
  }
}
