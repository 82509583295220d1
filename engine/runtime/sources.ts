import type { Sources } from "../workflow/sources.ts";
import { hidingSecretFiles } from "../run/secrets.ts";
import type { Project } from "../store/project.ts";
import { builtinsOf } from "../builtins/catalog.ts";

export function sourcesOf({ files, root, packs }: Project): Sources {
  const readable = hidingSecretFiles(files, root);
  return {
    // Lint points at the place where a file is not UTF-8, and one such file does not hide the others.
    read: (path) => readable.read(path, true),
    list: (directory) => files.list(directory),
    builtins: builtinsOf(packs),
  };
}
