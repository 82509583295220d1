// Gathers what a feature starts from: a request in words, files, and design documents written elsewhere.
import type { Builtin, BuiltinContext, Files } from "../../../engine/pack.ts";
import { type Feature, featureOf } from "../feature.ts";
import { reposOf } from "../workspace/repos.ts";
import { recordCorrection } from "./corrections.ts";
import { filesOf, HLD, lldOf, PRD } from "./layout.ts";
import { RECEIPTS } from "./receipts.ts";
import { faultsOf, IMPORTED } from "./validity.ts";

const REQUIREMENT = "requirement";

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

  const { imported, unfit } = await importDocuments(context, feature);
  const found = files.list(folder).some((name) =>
    !name.startsWith(".") && files.kind(`${folder}/${name}`) !== "blank"
  );
  // Gives the person a folder to drop files in.
  if (!found) files.write(request, "");
  return { outputs: { found, has_prd: feature.hash(PRD) !== undefined, imported, unfit: unfit.join("\n") } };
};

/** Copies in each document that is fit to approve. Any other stays where it is, as material for the interview. */
async function importDocuments(
  context: BuiltinContext,
  feature: Feature,
): Promise<{ imported: string[]; unfit: string[] }> {
  const { files } = context;
  const given = (name: string): string | undefined => readInAnyCase(files, feature.path(REQUIREMENT), name);
  const names = [PRD, HLD, ...reposOf(files).map((repo) => lldOf(repo.name))]
    .filter((name) => !feature.hash(name) && given(name));
  const imported: string[] = [];
  const unfit: string[] = [];
  if (!names.length) return { imported, unfit };

  const earlier = feature.read<{ documents: string[] }>(IMPORTED)?.documents ?? [];
  feature.write(IMPORTED, { documents: [...earlier, ...names] });
  for (const name of names) {
    const parts = filesOf(name).filter((part) => !feature.hash(part) && given(part));
    for (const part of parts) files.write(feature.path(part), given(part)!);
    const [fault] = await faultsOf(context, feature, name);
    if (fault) {
      for (const part of parts) files.remove(feature.path(part));
      unfit.push(
        `Your ${name} is read as material only, since it is not valid: ${
          fault.replace(feature.path(""), "")
        }`,
      );
    } else imported.push(name);
  }
  feature.write(IMPORTED, { documents: [...earlier, ...imported] });
  return { imported, unfit };
}

function readInAnyCase(files: Files, folder: string, name: string): string | undefined {
  const find = (within: string, part: string): string =>
    `${within}/${files.list(within).find((entry) => entry.toLowerCase() === part.toLowerCase()) ?? part}`;
  return files.read(name.split("/").reduce(find, folder));
}
