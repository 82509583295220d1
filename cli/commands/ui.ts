import { MaestroError } from "../../engine/base/errors.ts";
import { locateWorkflow } from "../../engine/workflow/locate.ts";
import { sourcesOf } from "../../engine/operations/compile.ts";
import page from "../../generated/page.ts";
import type { Installer } from "../../ui/server/app.ts";
import { serveBuilder } from "../../ui/server/serve.ts";
import type { Call } from "../../engine/runtime/command.ts";
import { workflowArgument } from "../workflow_argument.ts";

export async function ui(call: Call): Promise<void> {
  const { project } = call;
  const exported = call.text("export");
  if (exported === "-") return call.print(page);
  if (exported !== undefined) {
    if (!/\.html?$/i.test(exported)) {
      throw new MaestroError(
        "usage",
        `Cannot export to "${exported}": a browser opens only .html`,
        "Try --export builder.html",
      );
    }
    const path = call.path(exported);
    const isOurs = (): boolean | undefined => project.files.read(path, true)?.includes('<script id="packed"');
    if (project.files.kind(path) === "file" && !isOurs()) {
      throw new MaestroError(
        "usage",
        `Cannot export to "${exported}": that file is not an export of the builder`,
        "Choose another name, or remove it first",
      );
    }
    project.files.write(path, page);
    return call.print(`Wrote ${exported}. Open it in a browser; it needs no server`);
  }

  const port = call.number("port");
  if (port !== undefined && !(Number.isInteger(port) && port >= 0 && port <= 65_535)) {
    throw new MaestroError("usage", `Cannot use ${port} as a port`, "Give a whole number up to 65535");
  }
  const named = call.positionals.map((argument) => {
    const found = locateWorkflow(workflowArgument(call, argument), sourcesOf(project));
    if (found) return found.file;
    throw new MaestroError(
      "setup",
      `Cannot find workflow "${argument}"`,
      'List them with "maestro workflows"',
    );
  });
  const installer: Installer = {
    starters: async () => (await import("../install/starters.ts")).listStarters(call),
    install: async (harnesses) => (await import("../install/starters.ts")).installPack(call, harnesses),
  };
  const { url, finished } = await serveBuilder(project, { page, port, named, installer });
  call.print(named.length ? `${url}&open=${encodeURIComponent(named[0])}` : url);
  call.warn(`Serving ${project.root}. Open the link above; Ctrl-C stops it`);
  await finished;
}
