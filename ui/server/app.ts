import { type Context, Hono } from "hono";
import { bodyLimit } from "hono/body-limit";
import { exportWorkflows, importWorkflows } from "../../engine/operations/self_serve/archive.ts";
import { HarmError } from "../../engine/operations/self_serve/consent.ts";
import { promoteWorkflows } from "../../engine/operations/self_serve/tiers.ts";
import type { Project } from "../../engine/store/project.ts";
import { digest } from "../../engine/base/digest.ts";
import { MaestroError } from "../../engine/base/errors.ts";
import type { Starters } from "../protocol.ts";
import { describeForPage } from "../wording.ts";
import { requireToken, sameOrigin, securityHeaders } from "./guards.ts";
import { listKept, storeKept } from "./kept.ts";
import { ANSWER, bodyOf, CONTROL, INSTALL, KEPT_LIST, PROMOTION, RUN, SAVE } from "./requests.ts";
import { Runs } from "./runs.ts";
import { SourceFiles } from "./sources.ts";

const MAX_BODY_MB = 64;

/** The command line knows the harnesses and carries the pack, so it supplies these. */
export interface Installer {
  starters(): Promise<Starters>;
  install(harnesses: string[]): Promise<void>;
}

export interface AppOptions {
  installer?: Installer;
  project: Project;
  page: string;
  token: string;
  named: string[];
  /** Known only once the server listens. */
  port(): number;
}

/** The routes. The page itself is the same for everyone and holds no secret; all else needs the token. */
export function createApp({ project, page, token, named, port, installer }: AppOptions): Hono {
  const sources = new SourceFiles(project, named);
  const runs = new Runs(project);
  const query = (context: Context, name: string): string => context.req.query(name) ?? "";
  const tooLarge = (context: Context): Response =>
    context.json({ error: `Cannot take more than ${MAX_BODY_MB} MB at once` }, 413);
  const app = new Hono();

  app.use(securityHeaders(page), sameOrigin(port));
  app.get("/", (c) => c.html(page));
  app.use("/api/*", requireToken(token), bodyLimit({ maxSize: MAX_BODY_MB * 2 ** 20, onError: tooLarge }));

  app.get("/api/workspace", async (c) => {
    const workspace = await sources.workspace();
    return ifChanged(c, digest(JSON.stringify(workspace)), () => workspace);
  });
  app.post("/api/save", async (c) => c.json(await sources.save(await bodyOf(c.req, SAVE))));
  app.get(
    "/api/export",
    () => new Response(new Blob([exportWorkflows(project).zip.slice()], { type: "application/zip" })),
  );
  app.post("/api/import", async (c) => {
    const bytes = new Uint8Array(await c.req.arrayBuffer());
    return c.json(await importWorkflows(project, bytes, query(c, "name"), c.req.queries("accepted") ?? []));
  });
  app.post("/api/promote", async (c) => {
    const { ids, accepted } = await bodyOf(c.req, PROMOTION);
    return c.json(await promoteWorkflows(project, ids, accepted));
  });
  if (installer) {
    app.get("/api/starters", async (c) => c.json(await installer.starters()));
    app.post("/api/install", async (c) => {
      await installer.install((await bodyOf(c.req, INSTALL)).harnesses);
      return c.json({});
    });
  }

  app.get("/api/kept", () => Response.json(listKept(project)));
  app.post("/api/kept", async (c) => {
    storeKept(project, await bodyOf(c.req, KEPT_LIST));
    return c.json({});
  });

  app.get("/api/runs", async () => Response.json(await runs.list()));
  app.post("/api/runs", async (c) => c.json(await runs.start(await bodyOf(c.req, RUN))));
  app.get("/api/runs/:slug", async (c) => {
    const slug = c.req.param("slug");
    return ifChanged(c, await runs.stamp(slug), () => runs.view(slug));
  });
  app.get(
    "/api/runs/:slug/step",
    async (c) => c.json(await runs.step(c.req.param("slug"), query(c, "path"))),
  );
  app.get(
    "/api/runs/:slug/file",
    async (c) => c.json(await runs.file(c.req.param("slug"), query(c, "path"))),
  );
  app.get(
    "/api/runs/:slug/changes",
    async (c) => c.json(await runs.changes(c.req.param("slug"), query(c, "step"))),
  );
  app.get("/api/runs/:slug/figures", async (c) => c.json(await runs.figures(c.req.param("slug"))));
  app.post(
    "/api/runs/:slug/control",
    async (c) => c.json(await runs.control(c.req.param("slug"), await bodyOf(c.req, CONTROL))),
  );
  app.post("/api/runs/:slug/answer", async (c) => {
    await runs.answer(c.req.param("slug"), await bodyOf(c.req, ANSWER));
    return c.json({});
  });

  app.notFound((c) => c.json({ error: "There is nothing at this address" }, 404));
  app.onError((error, c) => {
    if (error instanceof HarmError) return c.json({ harms: error.harms });
    const status = !(error instanceof MaestroError) ? 500 : error.kind === "transition" ? 409 : 400;
    return c.json({ error: describeForPage(error) }, status);
  });
  return app;
}

/** The page asks again and again, and is sent the value only when it has not seen this stamp. */
async function ifChanged(context: Context, stamp: string, value: () => unknown): Promise<Response> {
  const seen = context.req.query("since") === stamp;
  return new Response(JSON.stringify({ stamp, value: seen ? undefined : await value() }), {
    headers: { "Content-Type": "application/json" },
  });
}
