// The way to a run's pull request, once it is open.
import { type BuiltinContext, MaestroError } from "../../../engine/pack.ts";
import type { Work } from "../delivery/work.ts";
import { requireForge } from "./connect.ts";
import type { Forge } from "./forge.ts";
import { pullRecordOf } from "./record.ts";
import { remoteAddress } from "./remotes.ts";

export async function ownPull(
  context: BuiltinContext,
  work: Work,
): Promise<{ forge: Forge; number: number }> {
  const record = pullRecordOf(context, work);
  if (!record?.number) throw new MaestroError("transition", `${work.branch} has no pull request`);
  const address = await remoteAddress(context, {
    root: context.root,
    path: work.repo_path,
    name: record.remote,
  });
  return { forge: await requireForge(context, address, `reach ${record.url}`), number: record.number };
}
