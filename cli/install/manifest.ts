// The record of what was installed, which is how an upgrade and `uninstall` tell stock from the user's own.
import * as v from "valibot";
import type { Files } from "../../engine/run/world.ts";
import { MaestroError } from "../../engine/base/errors.ts";
import type { Json } from "../../engine/base/json.ts";
import { harnessOwning } from "../harnesses/all.ts";
import { HARNESS_NAMES } from "../harnesses/names.ts";

export const MANIFEST_FILE = ".maestro/install.json";
export const MANIFEST_FORMAT = 1;

/** The record travels through git, so it is not trusted to name any other place. */
const OwnPath = v.pipe(
  v.string(),
  v.check(
    (path) =>
      !path.includes("..") && Boolean(harnessOwning(path) || /^\.maestro\/(workflows|schemas)\//.test(path)),
    ({ received }) => `${received} is no place that Maestro installs to`,
  ),
);
const Keys = v.array(v.string());
const AnyJson = v.optional(v.custom<Json>(() => true));

const ChoicesSchema = v.object({
  harnesses: v.array(v.picklist(HARNESS_NAMES)),
  stacks: v.array(v.string()),
  /** The stacks were not named, so each install looks again. */
  detect_stacks: v.boolean(),
  hooks: v.boolean(),
  mcp: v.boolean(),
});

const ManifestSchema = v.object({
  format: v.literal(MANIFEST_FORMAT),
  /** The Maestro that wrote it. */
  version: v.string(),
  choices: ChoicesSchema,
  /** The hash of each stock file as it was written. */
  files: v.record(OwnPath, v.string()),
  /** For each edited file, the hash of the stock text last put beside it. */
  offered: v.record(OwnPath, v.string()),
  settings: v.record(
    OwnPath,
    v.object({
      entries: v.array(
        v.object({ at: Keys, item: AnyJson, value: AnyJson, scaffold: v.optional(v.literal(true)) }),
      ),
      made: v.array(Keys),
    }),
  ),
});

export type InstallChoices = v.InferOutput<typeof ChoicesSchema>;
export type Manifest = v.InferOutput<typeof ManifestSchema>;

/** `undefined` when Maestro is not installed. */
export function readManifest(files: Files): Manifest | undefined {
  const text = files.read(MANIFEST_FILE);
  if (text === undefined) return undefined;
  let format: unknown;
  try {
    const value = JSON.parse(text);
    format = value?.format;
    return v.parse(ManifestSchema, value);
  } catch (error) {
    const [cause, advice] = Number(format) > MANIFEST_FORMAT
      ? ["a newer Maestro wrote it", "Upgrade Maestro."]
      : [(error as Error).message, "Restore it from git, or delete it and run `maestro install`."];
    throw new MaestroError("setup", `Cannot read "${MANIFEST_FILE}": ${cause}`, advice);
  }
}

/** One file or entry a line, which keeps diffs and merges small. */
export function formatManifest(manifest: Manifest): string {
  const format = (value: unknown, depth: number, indent: string): string => {
    if (depth === 0 || typeof value !== "object" || Object.keys(value!).length === 0) {
      return JSON.stringify(value);
    }
    const isList = Array.isArray(value);
    const lines = Object.entries(value!).map(([key, inner]) =>
      `${indent}  ${isList ? "" : `${JSON.stringify(key)}: `}${format(inner, depth - 1, `${indent}  `)}`
    );
    return `${isList ? "[" : "{"}\n${lines.join(",\n")}\n${indent}${isList ? "]" : "}"}`;
  };
  return `${format(manifest, 4, "")}\n`;
}
