// The way to a run's pull request, once it is open.
import { type BuiltinContext, MaestroError } from "../../../engine/pack.ts";
import type { Work } from "../delivery/work.ts";
import { requireForge } from "./connect.ts";
import type { Forge } from "./forge.ts";
import { recordOf } from "./record.ts";
import { addressOf } from "./remotes.ts";

export async function ownPull(
  context: BuiltinContext,
  work: Work,
): Promise<{ forge: Forge; number: number }> {
  const record = recordOf(context, work);
  if (!record?.number) throw new MaestroError("transition", `${work.branch} has no pull request`);
  const address = await addressOf(context, { root: context.root, path: work.repo_path, name: record.remote });
  return { forge: await requireForge(context, address, `reach ${record.url}`), number: record.number };
}
