import type { Values } from "../../base/json.ts";
import type { DocumentPath, Finding } from "../problem.ts";

/** A workflow of another dialect, said in the native language. */
export interface Translation {
  /** A native workflow as an author would write it. Of no use when `findings` holds an error. */
  document: Values;
  /** What is wrong with the original, at paths in the original. */
  findings: Finding[];
  /** The path in the original that a path in `document` came from. */
  origin(path: DocumentPath): DocumentPath;
}
