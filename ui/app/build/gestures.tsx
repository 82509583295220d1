/**
 * Turns what the person does on the canvas into edits.
 *
 * @module
 */
import { Ban, Flag } from "lucide-react";
import type { Values } from "../../../engine/base/json.ts";
import type { Node } from "../../../engine/workflow/plan.ts";
import { toText } from "../../../engine/workflow/templates/template.ts";
import type { Card, Diagram, Link } from "../../diagram/diagram.ts";
import type { Point } from "../../diagram/geometry.ts";
import { addStep, connect, disconnect, type InsertionPoint, removeStep, retarget } from "../../edit/steps.ts";
import type { Editing } from "../canvas/canvas.tsx";
import { TYPE_NAMES, TYPES } from "../canvas/looks.ts";
import { focusFirstControl } from "../forms/fields.tsx";
import { Menu, type MenuItem, reportingErrors, show, toast } from "../parts/overlays.tsx";
import type { Analysis } from "./analysis.ts";
import { editWorkflow } from "./edit_file.ts";

export class Gestures implements Editing {
  readonly card?: Card;
  readonly link?: Link;

  constructor(
    readonly analysis: Analysis,
    readonly diagram: Diagram,
    selected: string | undefined,
    readonly select: (key: string | undefined) => void,
  ) {
    this.card = diagram.cards.find(({ key, step }) => step && key === selected);
    this.link = diagram.links.find(({ key }) => key === selected);
  }

  /** Adds a step in the selected link, after the selected step, or else after the last. */
  add(what: Node["type"] | Values): void {
    const last = this.card ?? this.diagram.cards.findLast(({ step }) => step) ?? this.diagram.cards[0];
    const onward = this.diagram.links.filter(({ from, kind, loop }) =>
      from === last && !loop && !kind.startsWith("on_")
    );
    const link = this.link ??
      (last.track.order === "needs" ? undefined : onward.find(({ to }) => to.shape !== "abort"));
    this.#edit((draft) =>
      addStep(draft, what, link ? { link } : last.step ? { after: last } : { track: last.track })
    );
  }

  duplicate(): void {
    const { next: _next, routes: _routes, overlay: _marks, ...rest } = this.card!.step!;
    this.add(rest);
  }

  readonly insert = (link: Link, at: Point): void => this.#offerSteps({ link }, at);

  drop(source: Card | Link, target: Card | undefined, at: Point): void {
    const from = "from" in source ? source.from : source;
    const lead = (draft: Values, id: string): string | undefined =>
      "from" in source ? (retarget(draft, source, id), source.key) : connect(draft, source, id) ?? source.key;
    const canEnd = from.step !== undefined && from.track.order !== "needs";
    if (!target) {
      const endings = ([["end", Flag, "Finish here"], ["abort", Ban, "Stop as a failure"]] as const).map((
        [id, icon, purpose],
      ): MenuItem => (
        {
          name: id === "end" ? "End" : "Abort",
          purpose,
          icon,
          tone: "grey",
          choose: () => this.#edit((draft) => lead(draft, id)),
        }
      ));
      return this.#offerSteps(
        "from" in source ? { link: source } : { after: source },
        at,
        canEnd ? endings : [],
      );
    }
    if (target.track !== from.track) return toast("A step can lead only to steps of its own branch", true);
    if (target.step) this.#edit((draft) => lead(draft, toText(target.step!.id)));
    else if (canEnd && target.shape !== "start") this.#edit((draft) => lead(draft, target.title));
  }

  remove(): void {
    const { card, link } = this;
    if (card) this.#edit((draft) => void removeStep(draft, card));
    else if (link) this.#edit((draft) => void disconnect(draft, link));
  }

  enter(): void {
    focusFirstControl(document.querySelector(".form"));
  }

  #offerSteps(place: InsertionPoint, at: Point, more: MenuItem[] = []): void {
    const steps = TYPE_NAMES.map((type): MenuItem => (
      { ...TYPES[type], choose: () => this.#edit((draft) => addStep(draft, type, place)) }
    ));
    show(<Menu label="Add a step" at={at} items={[...steps, ...more]} />);
  }

  /** `change` gives the key of what to select afterwards. */
  #edit(change: (draft: Values) => string | undefined): void {
    reportingErrors(() => {
      let key: string | undefined;
      editWorkflow(this.analysis, (draft) => key = change(draft));
      this.select(key);
    });
  }
}
