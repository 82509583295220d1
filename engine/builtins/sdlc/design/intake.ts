// Gathers what a feature starts from: a request in words, files, and design documents written elsewhere.
import type { Builtin } from "../../builtin.ts";
import { featureOf } from "../feature.ts";
import { reposOf } from "../workspace/repos.ts";
import { recordCorrection } from "./corrections.ts";
import { filesOf, HLD, lldOf, PRD } from "./layout.ts";
import { RECEIPTS } from "./receipts.ts";
import { faultsOf, REQUIREMENT } from "./validity.ts";

/** Where a run that began under the Python Maestro has the corrections that override its design. */
const INHERITED_CORRECTIONS = "approved-corrections.md";

export const openFeature: Builtin = async (args, context) => {
  const { files } = context;
  const feature = featureOf(args, context);
  const folder = feature.path(REQUIREMENT);
  // A run that starts over keeps its documents, but not an earlier run's approvals of them.
  if (context.run) files.remove(feature.path(RECEIPTS));

  const inherited = files.read(feature.path(INHERITED_CORRECTIONS))?.trim();
  if (inherited && files.list(feature.path("approved-corrections")).length) {
    recordCorrection(feature, { scope: "cross-cutting", repos: [], text: inherited }, context.now);
  }

  const request = `${folder}/request.md`;
  const written = files.read(request) ?? "";
  const words = [args.request, args.more].map((text) => String(text ?? "").trim())
    .filter((text) => text && !written.includes(text));
  if (words.length) files.write(request, `${[written.trim(), ...words].filter(Boolean).join("\n\n")}\n`);

  const imported: string[] = [];
  for (const name of [PRD, HLD, ...reposOf(files).map((repo) => lldOf(repo.name))]) {
    if (feature.hash(name) || !feature.hash(`${REQUIREMENT}/${name}`)) continue;
    // One that is not fit to approve stays where it is, as material for the interview.
    if ((await faultsOf(context, feature, name, `${REQUIREMENT}/`)).length) continue;
    for (const part of filesOf(name)) {
      const text = files.read(`${folder}/${part}`);
      if (text !== undefined) files.write(feature.path(part), text);
    }
    imported.push(name);
  }
  const found = files.list(folder).some((name) =>
    !name.startsWith(".") && files.kind(`${folder}/${name}`) !== "blank"
  );
  // Gives the person a folder to drop files in.
  if (!found) files.write(request, "");
  return { outputs: { found, has_prd: feature.hash(PRD) !== undefined, imported } };
};
