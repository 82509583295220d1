// The folder of what a person brought to a feature, and which of its files are a spec and a design.
import { basename } from "pathe";
import { type Files, MaestroError, projectPath } from "../../../engine/pack.ts";
import type { Feature } from "../feature.ts";

const REQUEST = "request.md";
/** By preference: ours, Spec Kit's, Kiro's, and a name such as `search-prd.md`. */
const SPEC_NAMES = [/^prd\.md$/i, /^spec\.md$/i, /^requirements\.md$/i, /(?:^|[\W_])prd[\W_].*md$/i];
const DESIGN_NAMES = [/^plan\.md$/i, /^design\.md$/i];
const TEXT_FILE = /\.(?:md|markdown|txt|ya?ml|json|feature|graphql|proto|sql)$/i;
const MAX_DEPTH = 4;
const MAX_SPEC_FILES = 200;

export class Requirement {
  private readonly files: Files;
  private readonly folder: string;
  /** The file that a person named as the spec, whatever it is called. */
  private named?: string;

  constructor(feature: Feature) {
    this.files = feature.files;
    this.folder = feature.path("requirement");
  }

  /** Stores words that are new, and copies in a spec: a file, or a folder as Spec Kit and Kiro make. */
  add(words: (string | undefined)[], spec?: string): void {
    const path = `${this.folder}/${REQUEST}`;
    const written = this.files.read(path) ?? "";
    const fresh = words.map((text) => text?.trim()).filter((text) => text && !written.includes(text));
    if (fresh.length) this.files.write(path, `${[written.trim(), ...fresh].filter(Boolean).join("\n\n")}\n`);
    if (spec) this.copy(spec);
    // Gives the person a folder to drop files in.
    if (this.isEmpty()) this.files.write(path, "");
  }

  /** Whether words are stored, and these are not among them. */
  differsFrom(words: string): boolean {
    const written = this.files.read(`${this.folder}/${REQUEST}`)?.trim();
    return Boolean(written) && !written!.includes(words.trim());
  }

  isEmpty(): boolean {
    return !this.files.list(this.folder).some((name) =>
      !name.startsWith(".") && this.files.kind(`${this.folder}/${name}`) !== "blank"
    );
  }

  /** The text at a path within, in any letter case. */
  read(name: string): string | undefined {
    const found = filesUnder(this.files, this.folder).find((path) =>
      path.toLowerCase() === name.toLowerCase()
    );
    const text = found && this.files.read(`${this.folder}/${found}`);
    if (!text?.includes("\0")) return text;
    throw new MaestroError(
      "usage",
      `${this.folder}/${found} is not UTF-8 text`,
      "Save it as UTF-8, and start over",
    );
  }

  spec(): string | undefined {
    return this.named ? this.files.read(`${this.folder}/${this.named}`) : this.only(SPEC_NAMES);
  }

  design(): string | undefined {
    return this.named && DESIGN_NAMES.some((name) => name.test(this.named ?? ""))
      ? undefined
      : this.only(DESIGN_NAMES);
  }

  /** The text of the one file with the first name that any has. Among several, none is guessed at. */
  private only(names: RegExp[]): string | undefined {
    const all = filesUnder(this.files, this.folder);
    const found = names.map((name) => all.filter((path) => name.test(basename(path)))).find(({ length }) =>
      length
    );
    const outermost = found?.filter((path) => !path.includes("/"));
    const [path, ...others] = (outermost?.length ? outermost : found) ?? [];
    return path && !others.length ? this.read(path) : undefined;
  }

  private copy(spec: string): void {
    const path = projectPath(spec.trim()) ?? spec;
    const kind = this.files.kind(path);
    if (kind === "file" && !this.files.read(path)?.includes("\0")) {
      this.named = basename(path);
      return this.files.write(`${this.folder}/${this.named}`, this.files.read(path) ?? "");
    }
    const names = kind === "directory" ? filesUnder(this.files, path) : [];
    if (!names.length || names.length > MAX_SPEC_FILES) {
      throw new MaestroError(
        "usage",
        `The spec "${spec}" is not a UTF-8 text file, nor a folder of 1 to ${MAX_SPEC_FILES} of them, in this project`,
        "Give its path from the project's root, such as specs/001-search or docs/prd.md",
      );
    }
    for (const name of names) {
      this.files.write(`${this.folder}/${name}`, this.files.read(`${path}/${name}`) ?? "");
    }
  }
}

/** The text files within, as paths from `folder`. */
function filesUnder(files: Files, folder: string, depth = MAX_DEPTH): string[] {
  return files.list(folder).filter((name) => name !== ".git" && name !== "node_modules").flatMap((name) => {
    const kind = files.kind(`${folder}/${name}`);
    if (kind === "file") return TEXT_FILE.test(name) ? [name] : [];
    const inner = kind === "directory" && depth > 1 ? filesUnder(files, `${folder}/${name}`, depth - 1) : [];
    return inner.map((path) => `${name}/${path}`);
  });
}
