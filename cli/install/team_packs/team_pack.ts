// A team pack: its manifest, and the files that it may hold.
import satisfies from "semver/functions/satisfies.js";
import validRange from "semver/ranges/valid.js";
import { MaestroError } from "../../../engine/base/errors.ts";
import type { Values } from "../../../engine/base/json.ts";
import { readConfigTree } from "../../../engine/workflow/config.ts";
import { readDocument } from "../../../engine/workflow/document/document.ts";
import { formatProblems } from "../../../engine/workflow/problem_format.ts";
import {
  asTyped,
  closed,
  mapOf,
  matching,
  optional,
  required,
  text,
} from "../../../engine/workflow/schema/schema_parts.ts";
import { checkShape } from "../../../engine/workflow/schema/shape.ts";
import { PACK_MANIFEST } from "../../../engine/workflow/sources.ts";
import { VERSION } from "../../version.ts";
import type { PackFiles } from "../pack.ts";

export { PACK_MANIFEST };
export const PACK_FOLDERS = ["workflows", "overlays", "skills", "scripts"];
export const PACK_NAME = /^[a-z0-9][a-z0-9-]{0,63}$/;

export const PACK_SCHEMA = closed("a pack's manifest", {
  $schema: optional(text, "Tells an editor where this schema is."),
  name: required(matching(PACK_NAME, "kebab-case"), "The pack's name, and its folder in .maestro/packs/."),
  version: required(text, "Shown when the pack is installed or updated."),
  description: optional(text, "What the pack is for."),
  maestro: optional(text, 'The Maestro versions that it needs, as a range such as ">=0.2".'),
  config: optional(mapOf(asTyped), "Defaults for maestro.config.yaml, which wins."),
});

/** Where a pack was taken from. */
export interface PackOrigin {
  /** A git URL, or a folder from the project's root. */
  source: string;
  /** The branch, tag or commit that was asked for. */
  ref?: string;
  /** Absent for files that are in no commit. */
  commit?: string;
}

export interface TeamPack {
  name: string;
  version: string;
  /** The range of Maestro versions that it needs. */
  maestro?: string;
  config: Values;
  origin: PackOrigin;
  /** By path within the pack. */
  files: PackFiles;
}

/** @throws {MaestroError} If its manifest is missing or wrong. */
export function readTeamPack(files: PackFiles, origin: PackOrigin): TeamPack {
  if (files[PACK_MANIFEST] === undefined) {
    throw new MaestroError(
      "setup",
      `${origin.source} is no pack: it has no ${PACK_MANIFEST} at its top`,
      'Start one with "maestro pack new NAME"',
    );
  }
  const document = readDocument(PACK_MANIFEST, files[PACK_MANIFEST]);
  const { value, findings } = checkShape(PACK_SCHEMA, document.tree ?? {});
  if (value?.maestro && !validRange(value.maestro)) {
    const message = `"maestro" must be a range of versions such as ">=0.2", not "${value.maestro}"`;
    findings.push({ level: "error", code: "bad-value", message, path: ["maestro"] });
  }
  const { config, findings: inConfig } = readConfigTree(value?.config);
  findings.push(...inConfig.map((finding) => ({ ...finding, path: ["config", ...finding.path] })));
  const problems = document.problems.length ? document.problems : findings.map(document.place);
  if (!value || problems.length) {
    throw new MaestroError("setup", `Cannot read the pack ${origin.source}\n${formatProblems(problems)}`);
  }
  const { name, version, maestro } = value;
  return { name, version, maestro, config, origin, files };
}

/** @throws {MaestroError} If the pack needs another version of Maestro. */
export function refuseUnsupported({ name, version, maestro }: TeamPack): void {
  if (!maestro || satisfies(VERSION, maestro, { includePrerelease: true })) return;
  throw new MaestroError(
    "setup",
    `The pack "${name}" ${version} needs Maestro ${maestro}, and this is ${VERSION}`,
    "Use such a Maestro, or another version of the pack: maestro install --pack SOURCE#REF",
  );
}
