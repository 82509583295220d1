import { describeNow } from "../../engine/run/todo.ts";
import { isCurrent } from "../../engine/builtins/sdlc/design/documents.ts";
import { designedRepos, lldOf } from "../../engine/builtins/sdlc/design/layout.ts";
import { poolOf } from "../../engine/builtins/sdlc/delivery/pool.ts";
import { Feature } from "../../engine/builtins/sdlc/feature.ts";
import type { Repo } from "../../engine/builtins/sdlc/workspace/repos.ts";
import { Driver } from "../../engine/driver.ts";
import type { Project } from "../../engine/store/project.ts";
import type { Call } from "../command.ts";

interface Child {
  run: string;
  now: string;
}

export async function workstreams(call: Call): Promise<void> {
  const driver = await call.driver();
  const { project } = driver;
  const slug = await driver.read((run) => String(run.state.inputs.slug));
  const feature = new Feature(project.files, slug);
  const children = await childrenOf(project, slug);
  const { built, due } = await poolOf(project, feature);
  const rows = designedRepos(feature).map((repo) => {
    const { verdict, branch, commit } = built.find(({ name }) => name === repo) ?? {};
    const code = verdict ?? (due.find(({ name }) => name === repo)?.rework ? "sent back" : "not built");
    const design = isCurrent(feature, lldOf(repo)) ? "approved" : "not approved";
    return { repo, design, ...children.get(repo), code, branch, commit };
  });
  if (call.has("json")) return call.print({ slug, workstreams: rows });
  if (!rows.length) call.print(`Run "${slug}" has not chosen any repositories.`);
  for (const { repo, design, run, now, code, branch } of rows) {
    const child = run ? ` (run ${run}, ${now})` : "";
    const place = branch ? ` on ${branch}` : "";
    call.print(`${repo}: design ${design}${child}; code ${code}${place}`);
  }
}

/** The child runs that the feature is waiting for, by repository. */
async function childrenOf(project: Project, slug: string): Promise<Map<string, Child>> {
  const lanes = await new Driver(project, slug).read(({ state }) =>
    Object.values(state.steps).flatMap(({ items, branches = {} }) =>
      Object.entries(branches).flatMap(([index, { status, run }]) =>
        run && status === "running" ? [{ run, repo: (items![Number(index)] as Repo).name }] : []
      )
    )
  );
  const children = new Map<string, Child>();
  for (const { run, repo } of lanes) {
    const now = await new Driver(project, run).read((child) => describeNow(child) || child.state.run.status);
    children.set(repo, { run, now });
  }
  return children;
}
