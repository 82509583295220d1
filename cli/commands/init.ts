import { MaestroError } from "../../engine/base/errors.ts";
import { type InitRequest, initRun } from "../../engine/operations/init.ts";
import { outermost } from "../../engine/runtime/offer.ts";
import type { Call } from "../../engine/runtime/command.ts";
import { printAction } from "../brief.ts";
import { nextOptions, pairsOf } from "../flag_values.ts";
import { noticeOfAbsentHooks } from "../hooks/absent.ts";
import { workflowArgument } from "../workflow_argument.ts";

const MAX_CURSORS_LISTED = 50;

export async function init(call: Call): Promise<number | void> {
  if (call.interactive && !call.has("slug")) {
    return await (await import("./init_picker.ts")).pickAndInit(call);
  }

  const named = call.text("workflow");
  if (!call.has("slug") && named !== undefined) {
    throw new MaestroError(
      "usage",
      "A new run needs a name",
      `Add --slug, as in: maestro init --slug my-feature --workflow ${named}`,
    );
  }
  // A run that is only resumed may be one that the main checkout drives.
  const { slug, project } = named === undefined
    ? await call.driver()
    : { slug: call.text("slug")!, project: call.project };
  const request: InitRequest = {
    slug,
    inputs: pairsOf(call, "input"),
    force: call.has("force"),
    strict: call.has("brief"),
  };
  if (named !== undefined) request.workflow = workflowArgument(call, named);
  const { created, workflow, cursors, status, todo, warnings } = await initRun(project, request);
  for (const warning of warnings) call.warn(`warning: ${warning}`);
  if (call.has("brief")) {
    const notice = call.interactive ? undefined : noticeOfAbsentHooks(project, slug);
    const driver = await call.driver(slug);
    const served = await driver.next(nextOptions(call, driver));
    const list = served.todo ?? outermost(todo);
    const stages = list.map(({ content }) => content);
    return printAction(call, { ...served, todo: list }, { ...stages.length && { stages }, notice });
  }
  call.print({
    ok: true,
    created,
    slug,
    workflow,
    cursors: cursors.slice(0, MAX_CURSORS_LISTED),
    status,
    todo,
  });
}
