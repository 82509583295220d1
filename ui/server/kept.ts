/**
 * What a person has typed in the page and not yet saved or sent. A browser stores by port, so it is kept here,
 * in the checkout's own store, where the next launch finds it on any port.
 *
 * @module
 */
import { digest } from "../../engine/base/digest.ts";
import { MaestroError } from "../../engine/base/errors.ts";
import { tryParseJson } from "../../engine/base/json.ts";
import { readText, replaceFile, unlessMissing } from "../../engine/store/disk.ts";
import type { Project } from "../../engine/store/project.ts";
import * as v from "valibot";
import type { Kept, KeptList } from "../protocol.ts";
import { KEPT } from "./requests.ts";

const FOLDER = "kept";

export function listKept(project: Project): KeptList {
  const found = unlessMissing(() => [...Deno.readDirSync(project.store(FOLDER))]) ?? [];
  const names = found.map(({ name }) => name).filter((name) => name.endsWith(".json"));
  const entries = names.flatMap((name) => read(project, name) ?? []);
  return { project: digest(project.root), entries };
}

/**
 * Of two versions the later stands. A removal is of one version, so it spares what another tab typed since.
 *
 * @throws {MaestroError} If they were typed in another project, which was served on this port before.
 */
export function storeKept(project: Project, list: KeptList): void {
  if (list.project !== digest(project.root)) {
    throw new MaestroError("usage", "This tab was opened for another project");
  }
  for (const entry of list.entries) {
    const name = `${digest(entry.key)}.json`;
    if ((read(project, name)?.at ?? 0) > entry.at) continue;
    const path = project.store(`${FOLDER}/${name}`);
    if (entry.value === undefined) unlessMissing(() => Deno.removeSync(path));
    else replaceFile(path, JSON.stringify(entry));
  }
}

function read(project: Project, name: string): Kept | undefined {
  const entry = tryParseJson(readText(project.store(`${FOLDER}/${name}`)) ?? "");
  return v.is(KEPT, entry) ? entry : undefined;
}
