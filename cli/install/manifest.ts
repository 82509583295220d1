// The record of what was installed, which is how an upgrade and `uninstall` tell stock from the user's own.
import gt from "semver/functions/gt.js";
import valid from "semver/functions/valid.js";
import * as v from "valibot";
import type { Files } from "../../engine/run/world.ts";
import { MaestroError } from "../../engine/base/errors.ts";
import type { Json } from "../../engine/base/json.ts";
import { INSTALL_RECORD } from "../../engine/workflow/sources.ts";
import { harnessOwning } from "../harnesses/all.ts";
import { HARNESS_NAMES } from "../harnesses/names.ts";
import { VERSION } from "../version.ts";
import { FORMATTER_SETTINGS } from "./formatters.ts";

/** Format 1 had no packs. Maestro 0.1 refuses any other, which keeps it from undoing a newer install. */
export const MANIFEST_FORMAT = 2;

const SHARED_PATH =
  /^\.maestro\/(?:(?:workflows|schemas|packs|agents)\/|config-defaults\.json$|clone-checkouts$)/;

/** The record travels through git, so it is not trusted to name any other place. */
const OwnPath = v.pipe(
  v.string(),
  v.check(
    (path) => !path.includes("..") && Boolean(harnessOwning(path) || SHARED_PATH.test(path)),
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
  format: v.picklist([1, MANIFEST_FORMAT]),
  /** The Maestro that wrote it. */
  version: v.string(),
  choices: ChoicesSchema,
  /** The team packs, by name. */
  packs: v.optional(
    v.record(
      v.pipe(v.string(), v.regex(/^[a-z0-9-]+$/)),
      v.object({
        version: v.string(),
        source: v.string(),
        ref: v.optional(v.string()),
        commit: v.optional(v.string()),
      }),
    ),
    {},
  ),
  /** The hash of each stock file as it was written, or last merged. */
  files: v.record(OwnPath, v.string()),
  /** For each edited file, the hash of the stock text last put beside it. */
  offered: v.record(OwnPath, v.string()),
  /** For each workflow or overlay that upgrades changed, the hashes that it has had, ending with the last written. */
  upgraded: v.optional(v.record(OwnPath, Keys)),
  settings: v.record(
    v.union([OwnPath, v.pipe(v.string(), v.regex(FORMATTER_SETTINGS))], ({ issues }) => issues![0].message),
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
  const text = files.read(INSTALL_RECORD);
  if (text === undefined) return undefined;
  let format: unknown;
  let version: unknown;
  try {
    const value = JSON.parse(text);
    ({ format, version } = value ?? {});
    return v.parse(ManifestSchema, value);
  } catch (error) {
    const [cause, advice] = Number(format) > MANIFEST_FORMAT
      ? [`a newer Maestro wrote it${version ? ` (${version})` : ""}`, "Upgrade Maestro."]
      : [(error as Error).message, "Restore it from git, or delete it and run `maestro install`."];
    throw new MaestroError("setup", `Cannot read "${INSTALL_RECORD}": ${cause}`, advice);
  }
}

/** @throws {MaestroError} If a newer Maestro made the install, which this one would roll back. */
export function refuseDowngrade(installed: Manifest | undefined): void {
  if (!installed || !valid(installed.version) || !gt(installed.version, VERSION)) return;
  throw new MaestroError(
    "setup",
    `Maestro ${installed.version} set this project up, and this is ${VERSION}, which would put older files back`,
    "Upgrade Maestro. To go back on purpose, run `maestro uninstall` first.",
  );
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
