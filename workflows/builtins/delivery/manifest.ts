// Names the exact commits that QA and the release are about.
import type { Builtin, Json } from "../../../engine/pack.ts";
import { featureOf } from "../feature.ts";
import { type Implementation, poolOf } from "./pool.ts";

export const MANIFEST = "implementation-manifest.json";

export interface BuildManifest {
  repositories: Implementation[];
  deferred: string[];
}

export const writeManifest: Builtin<{ slug?: string }, { sha256: string; count: number; deferred: Json[] }> =
  async (args, context) => {
    const feature = featureOf(args, context);
    const { built, due } = await poolOf(context, feature);
    const manifest: BuildManifest = { repositories: built, deferred: due.map(({ name }) => name) };
    return {
      outputs: {
        sha256: feature.write(MANIFEST, manifest),
        count: built.length,
        deferred: manifest.deferred,
      },
    };
  };
