import { type Call, describeNow, isValues, own, type State, summaryOf } from "../../../engine/pack.ts";
import { isCurrent } from "../design/documents.ts";
import { designedRepos, lldOf } from "../design/layout.ts";
import { receiptOf } from "../design/receipts.ts";
import { poolOf } from "../delivery/pool.ts";
import { Feature } from "../feature.ts";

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
  const parent = await (await call.driver(slug)).read((run) => run.snapshot());
  const children = await childrenOf(call, parent);
  const { built, due } = await poolOf(project, feature);
  const rows = designedRepos(feature).map((repo) => {
    const { verdict, branch, commit } = built.find(({ name }) => name === repo) ?? {};
    const code = verdict ?? (due.find(({ name }) => name === repo)?.rework ? "sent back" : "not built");
    const lld = lldOf(repo);
    const approved = receiptOf(feature, lld)?.approval ||
      parent.gates.some(({ option, shown }) =>
        option === "approve" && own(shown, feature.path(lld)) === feature.hash(lld)
      );
    const design = approved && isCurrent(feature, lld) ? "approved" : "not approved";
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
async function childrenOf(call: Call, parent: State): Promise<Map<string, Child>> {
  const children = new Map<string, Child>();
  for (const { items, branches = {} } of Object.values(parent.steps)) {
    for (const [index, lane] of Object.entries(branches)) {
      if (!lane.run || lane.status !== "running") continue;
      const child = await (await call.driver(lane.run)).read((run): Child => {
        const { slug, workflow, status, active } = summaryOf(run.snapshot());
        return { slug, workflow, status, detail: describeNow(run) || status, active };
      });
      const repo = items?.[Number(index)];
      if (isValues(repo)) children.set(String(repo.name), child);
    }
  }
  return children;
}
