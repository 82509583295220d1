// Which files of a repository a design rests on: those that it names, by path, by folder or by symbol.
import { basename } from "pathe";
import type { Feature } from "../feature.ts";
import type { Repo } from "../workspace/repos.ts";
import { designedRepos, HLD, lldOf } from "./layout.ts";

const WORD = /[\p{L}\p{N}_@./-]+/gu;

/** Those of the paths that the design rests on; all of them while there is no design to go by. */
export function restedOn(feature: Feature, { name, path }: Repo, paths: string[]): string[] {
  const read = (document: string): string => feature.files.read(feature.path(document)) ?? "";
  const designed = designedRepos(feature);
  if (!designed.length || (designed.includes(name) && !read(lldOf(name)))) return paths;
  const text = `${read(HLD)}\n${read(lldOf(name))}`.normalize().replaceAll("\\", "/");
  const spans = text.match(/`[^`\n]+`/g)?.map((span) => span.slice(1, -1)) ?? [];
  // In prose only what is spelt like a path counts. In backticks any word may be a file or a symbol.
  const words = [
    ...text.match(WORD)?.filter((word) => /[./]./.test(word)) ?? [],
    ...spans.join(" ").match(WORD) ?? [],
  ];
  const cited = new Set(
    [...words, ...spans].map((word) =>
      (path === "." ? word : word.replace(`${path}/`, "")).replace(/^\.\/|[./]+$/g, "")
    ),
  );
  const symbols = new Set(spans.join(" ").split(/[^\p{L}\p{N}_-]+/u).filter((word) => /\p{Lu}/u.test(word)));
  return paths.filter((changed) => {
    const parts = changed.normalize().split("/");
    return symbols.has(basename(changed).split(".")[0]) ||
      parts.some((_, index) =>
        cited.has(parts.slice(index).join("/")) || cited.has(parts.slice(0, index + 1).join("/"))
      );
  });
}
