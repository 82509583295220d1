import picomatch from "picomatch/posix.js";

export interface FolderEntry {
  name: string;
  isFolder: boolean;
}

/**
 * The files that match a glob, sorted. Only the folders that the pattern can reach are listed.
 *
 * @param dot Let wildcards match names that start with a dot.
 */
export function matchFiles(
  pattern: string,
  entriesOf: (folder: string) => FolderEntry[],
  dot = false,
): string[] {
  const relative = pattern.replace(/^(?:\.\/)+/, "");
  const matches: (path: string) => boolean = picomatch(relative.normalize(), { dot });
  const segments = relative.split("/");
  const firstWild = segments.findIndex((segment) => /[*?[{(\\]/.test(segment));
  const base = segments.slice(0, firstWild).join("/");
  const deepest = relative.includes("**") ? Infinity : segments.length;
  const entersHidden = dot || /(?:^|[/{,])\\?\./.test(segments.slice(firstWild, -1).join("/"));

  const found: string[] = [];
  const folders = [{ path: base, depth: base ? base.split("/").length : 0 }];
  for (const folder of folders) {
    for (const { name, isFolder } of entriesOf(folder.path)) {
      const path = folder.path ? `${folder.path}/${name}` : name;
      if (!isFolder) {
        if (matches(path.normalize())) found.push(path);
      } else if (folder.depth + 1 < deepest && (entersHidden || !name.startsWith("."))) {
        folders.push({ path, depth: folder.depth + 1 });
      }
    }
  }
  return found.sort();
}
