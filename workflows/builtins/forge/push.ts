// Pushes a checked commit, and opens or updates its pull request.
import { type BuiltinContext, type BuiltinResult, commandLine, MaestroError } from "../../../engine/pack.ts";
import { type Evidence, evidenceFile } from "../delivery/evidence.ts";
import { syncedTip, type Work } from "../delivery/work.ts";
import { type Feature, featureOf } from "../feature.ts";
import { short } from "../workspace/history.ts";
import { reposOf } from "../workspace/repos.ts";
import { findForge, isProject, requireForge } from "./connect.ts";
import { describePull, withOwnPart } from "./description.ts";
import { commitDocuments, documentsOf, isAsChecked } from "./documents.ts";
import { type PullRecord, pullRecordOf, recordFile, writeRecord } from "./record.ts";
import { pushCommit, remoteAddress } from "./remotes.ts";

type PushArguments = { work: Work; accepted: string; verified?: string; summary?: string; proof?: string };

export async function pushBranch(
  { work, accepted, verified: checked = accepted, summary, proof }: PushArguments,
  context: BuiltinContext,
): Promise<BuiltinResult<{ pull_request: string; commit: string; note: string }>> {
  const { root, files } = context;
  const { repo, repo_path: path, branch } = work;
  const feature = featureOf({}, context);
  if (!await isAsChecked(root, feature, work, checked, await syncedTip(context, work))) {
    throw new MaestroError(
      "transition",
      `${branch} is no longer at ${short(checked)}, the commit that was checked`,
      "Nothing was pushed. Put it back, and retry",
    );
  }
  const record = pullRecordOf(context, work);
  const remote = record && { root, path, name: record.remote };
  const connection = await findForge(context, remote && await remoteAddress(context, remote));
  const known = record?.number && "forge" in connection
    ? await connection.forge.pull(record.number)
    : undefined;
  if (known && !known.open) {
    throw new MaestroError("transition", `${known.url} has been merged or closed, so nothing was pushed`);
  }

  const documents = await documentsOf(feature);
  await commitDocuments(context, feature, work, documents);
  const commit = await syncedTip(context, work);
  const { title, body } = await describePull(context, feature, {
    work,
    accepted,
    checked,
    summary,
    proof,
    documents: [...documents.keys()],
  });
  const byHand = (
    what: string,
    next: (file: string) => string,
  ): BuiltinResult<{ pull_request: string; commit: string; note: string }> => {
    const file = feature.path(`repos/${repo}/pull-request.md`);
    files.write(file, `${body}\n`);
    const note = `${what}\nTitle: ${title}\nBody, also in ${file}:\n\n${body}\n\nNext: ${next(file)}`;
    return { outputs: { pull_request: "", commit, note } };
  };
  if (!record) {
    const push = commandLine(["git", "-C", path, "push", "origin", branch]);
    return byHand(`Nothing was pushed, since ${repo} has no remote.`, () => `add one, then run: ${push}`);
  }

  const { head, target } = record;
  const source = { root, path, name: record.push_remote };
  await pushCommit(source, commit, head);
  writeRecord(feature, repo, { ...record, pushed: commit });
  const sourcePath = (await remoteAddress(context, source))?.project ?? "";
  if ("missing" in connection) {
    const draft = { title, body, head, target, from: sourcePath };
    const generic = ["git", "-C", path, "request-pull", `${record.remote}/${target}`, source.name, head];
    return byHand(
      `${head} is pushed to ${source.name}. No pull request into ${target} was opened, since ${connection.missing}.`,
      (file) => commandLine(connection.kind?.byHand(draft, file) ?? generic),
    );
  }
  const { forge, project } = connection;
  const from = sourcePath.split("/").slice(source.name === record.remote ? -project.split("/").length : 0)
    .join("/");
  const pull = known ??
    (await forge.openPulls(head, from)).find((open) => open.head === head && isProject(from, open.from)) ??
    await forge.create({ title, body: withOwnPart("", feature, body), head, from, target });
  const { number, url } = pull;
  await context.exclusive("pull-requests", async () => {
    writeRecord(feature, repo, { ...record, pushed: commit, number, url, ...(!record.adopted && { body }) });
    await updateDescriptions(context, feature);
  });
  return {
    outputs: {
      pull_request: url,
      commit,
      note: explainPushed(feature, work, { accepted, checked, pushed: commit }),
    },
  };
}

/** Follows the sentence on CI, which may name a commit that the person has not seen. */
function explainPushed(
  feature: Feature,
  { repo }: Work,
  { accepted, checked, pushed }: Record<"accepted" | "checked" | "pushed", string>,
): string {
  const evidence = feature.read<Evidence>(evidenceFile(repo, "json"));
  const verdict = evidence?.commit === checked ? evidence.verdict : "unverified";
  return [
    pushed !== checked && `. It adds only documents or run records to ${short(checked)}`,
    checked !== accepted &&
    `. The branch moved on after you accepted ${short(accepted)}, and ${short(checked)} is ${verdict}`,
  ].filter(Boolean).join("");
}

/** Makes the description of each of the run's pull requests current, with links to the others. */
async function updateDescriptions(context: BuiltinContext, feature: Feature): Promise<void> {
  const opened = reposOf(context.files).flatMap((repo) => {
    const { number, url, body, remote = "" } = feature.read<PullRecord>(recordFile(repo.name)) ?? {};
    return number && body ? { ...repo, number, url, body, remote } : [];
  });
  for (const { name, path, number, body, remote } of opened) {
    const links = opened.filter((other) => other.name !== name).map((other) =>
      `- \`${other.name}\`: ${other.url}`
    );
    const part = links.length ? `${body}\n\n## In other repositories\n\n${links.join("\n")}` : body;
    const forge = await requireForge(
      context,
      await remoteAddress(context, { root: context.root, path, name: remote }),
      "update a pull request",
    );
    const pull = await forge.pull(number);
    const wanted = withOwnPart(pull.body, feature, part);
    if (pull.open && wanted !== pull.body) await forge.describe(number, wanted);
  }
}
