import { parse, stringify, TomlError } from "smol-toml";
import type { Json, Values } from "../../../engine/base/json.ts";
import type { SettingsDocument } from "./entry.ts";

/** TOML, edited by adding a table at the end and by cutting out that same text. Lines end in `\n`. */
export class TomlDocument implements SettingsDocument {
  text!: string;
  value!: Json;

  /** @throws {SyntaxError} With the line and column of the first fault. */
  constructor(text: string) {
    this.#load(text);
  }

  append(at: string[]): never {
    throw new TypeError(`Cannot append to "${at.join(".")}": only tables are written to TOML`);
  }

  set(at: string[], value: Json): void {
    // A table's header implies its parents.
    if (Object.keys(value as Values).length === 0) return;
    try {
      this.#load(this.text + (this.text === "" ? "" : "\n") + tableText(at, value));
    } catch {
      // The parser would point at a line that is not in the user's file.
      throw new SyntaxError(
        `"${at[0]}" is written inline, and takes more entries only as [${at[0]}.NAME] tables`,
      );
    }
  }

  remove(at: string[]): boolean {
    const table = tableText(at, at.reduce((parent, key) => (parent as Values)[key], this.value));
    const start = this.text.lastIndexOf(table);
    if (start === -1) return false;
    const [before, after] = [this.text.slice(0, start), this.text.slice(start + table.length)];
    // The line break that came with the table may be all that parts the user's lines now.
    this.#load((after && !before.endsWith("\n\n") ? before : before.replace(/\n$/, "")) + after);
    return true;
  }

  #load(text: string): void {
    try {
      [this.value, this.text] = [parse(text) as Json, text];
    } catch (error) {
      if (!(error instanceof TomlError)) throw error;
      const fault = error.message.split("\n")[0].replace("Invalid TOML document: ", "");
      throw new SyntaxError(`${fault} at line ${error.line}, column ${error.column}`);
    }
  }
}

function tableText(at: string[], value: Json): string {
  return `${stringify(at.reduceRight((inner, key) => ({ [key]: inner }), value)).trim()}\n`;
}
