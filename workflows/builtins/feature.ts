import {
  type BuiltinContext,
  type Files,
  type Json,
  MaestroError,
  mask,
  runFolder,
  toText,
} from "../../engine/pack.ts";
import { readStored, writeStored } from "./stored.ts";

/** The folder of the run that carries one feature. Child runs work in it too. */
export class Feature {
  constructor(readonly files: Files, readonly slug: string) {}

  /** The project-relative path of a name in the folder. */
  path(name: string): string {
    return `${runFolder(this.slug)}/${name}`;
  }

  hash(name: string): string | undefined {
    return this.files.hash(this.path(name));
  }

  /** The hashes of those of the names that exist. */
  hashes(names: string[]): Record<string, string> {
    return Object.fromEntries(names.map((name) => [name, this.hash(name)]).filter(([, hash]) => hash));
  }

  read<T>(name: string): T | undefined {
    return readStored<T>(this.files, this.path(name));
  }

  write(name: string, value: object): string {
    return writeStored(this.files, this.path(name), value);
  }
}

/** The feature that a call names with `slug`, or else runs in. */
export function featureOf({ slug }: { slug?: Json }, { files, run }: BuiltinContext): Feature {
  if (slug === undefined && run) return new Feature(files, toText(run.state.inputs.slug ?? run.state.slug));
  const name = toText(slug);
  if (/^\w[\w.-]*$/.test(name) && files.kind(runFolder(name)) === "directory") {
    return new Feature(files, name);
  }
  throw new MaestroError(
    "usage",
    name ? `There is no run "${name}"` : "This built-in works on a run",
    'Give slug=SLUG, as "maestro runs" lists it',
  );
}

/**
 * A value as it will read in the feature's folder, where the engine masks all that is written. It is for text that is
 * hashed, or compared with what was stored earlier.
 */
export function asStored<Value>({ run }: BuiltinContext, value: Value): Value {
  return mask(run?.state.local?.secrets, value);
}
