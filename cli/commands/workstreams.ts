import { describeNow } from "../../engine/run/todo.ts";
import { summaryOf } from "../../engine/run/history/summary.ts";
import type { State } from "../../engine/run/state.ts";
import { isCurrent } from "../../workflows/builtins/design/documents.ts";
import { designedRepos, lldOf } from "../../workflows/builtins/design/layout.ts";
import { poolOf } from "../../workflows/builtins/delivery/pool.ts";
import { Feature } from "../../workflows/builtins/feature.ts";
import type { Repo } from "../../workflows/builtins/workspace/repos.ts";
import { Driver } from "../../engine/runtime/driver.ts";
import type { Project } from "../../engine/store/project.ts";
import type { Call } from "../command.ts";

/** The run in which a repository's design is being written. */
interface Child {
  slug: string | null;
  workflow: string | null;
  status: string | null;
  detail: string;
  active: string[];
}

const NO_CHILD: Child = { slug: null, workflow: null, status: null, detail: "", active: [] };

export async function workstreams(call: Call): Promise<void> {
  const driver = await call.driver();
  const { project } = driver;
  const slug = await driver.read((run) => String(run.state.inputs.slug));
  const feature = new Feature(project.files, slug);
  const parent = await new Driver(project, slug).read((run) => run.snapshot());
  const children = await childrenOf(project, parent);
  const { built, due } = await poolOf(project, feature);
  const rows = designedRepos(feature).map((repo) => {
    const { verdict, branch, commit } = built.find(({ name }) => name === repo) ?? {};
    const code = verdict ?? (due.find(({ name }) => name === repo)?.rework ? "sent back" : "not built");
    const design = isCurrent(feature, lldOf(repo)) ? "approved" : "not approved";
    return { repo, design, ...children.get(repo) ?? NO_CHILD, code, branch, commit };
  });
  if (call.has("json") || !call.interactive) {
    return call.print({
      available: children.size > 0,
      parent_slug: slug,
      parent_status: parent.run.status,
      parent_active: summaryOf(parent).active,
      selected_slug: driver.slug,
      workstreams: rows,
    });
  }
  if (!rows.length) call.print(`Run "${slug}" has not chosen any repositories.`);
  for (const { repo, design, slug, detail, code, branch } of rows) {
    const child = slug ? ` (run ${slug}, ${detail})` : "";
    const place = branch ? ` on ${branch}` : "";
    call.print(`${repo}: design ${design}${child}; code ${code}${place}`);
  }
}

/** The child runs that the feature is waiting for, by repository. */
async function childrenOf(project: Project, parent: State): Promise<Map<string, Child>> {
  const children = new Map<string, Child>();
  for (const { items, branches = {} } of Object.values(parent.steps)) {
    for (const [index, lane] of Object.entries(branches)) {
      if (!lane.run || lane.status !== "running") continue;
      const child = await new Driver(project, lane.run).read((run): Child => {
        const { slug, workflow, status, active } = summaryOf(run.snapshot());
        return { slug, workflow, status, detail: describeNow(run) || status, active };
      });
      children.set((items![Number(index)] as Repo).name, child);
    }
  }
  return children;
}
