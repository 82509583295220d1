import { isAbsolute, normalize } from "pathe";

/** One spelling of a project-relative path; `undefined` when it leads out of the project. */
export function projectPath(path: string): string | undefined {
  const normal = normalize(path);
  return isAbsolute(normal) || normal === ".." || normal.startsWith("../") ? undefined : normal;
}
