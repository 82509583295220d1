import { useEffect } from "react";
import type { State } from "../../../engine/run/state.ts";
import { normalizeText } from "../../../engine/base/text.ts";
import { unlessSame, usePolled } from "../parts/polling.ts";
import { host } from "../project.ts";
import { lastRead } from "./looks.ts";

/** The files that no longer say what this person last read in them. The one that is open keeps itself fresh. */
export function useChangedSinceRead(state: State, paths: string[], open?: string): string[] {
  const { value = [], again } = usePolled<string[]>(open, 2000, async (last) => {
    const changed: string[] = [];
    for (const path of paths) {
      const read = path === open ? undefined : lastRead(state, path);
      if (read === undefined) continue;
      const file = await host().runs!.file(state.slug, path);
      if (!("text" in file) || normalizeText(file.text) !== read) changed.push(path);
    }
    return unlessSame(last, changed);
  });
  useEffect(again, [state.seq]);
  return value;
}
