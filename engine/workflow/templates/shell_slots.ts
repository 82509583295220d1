/**
 * Reads just enough shell syntax to know how each slot in a script is quoted.
 *
 * A slot always becomes a reference to a variable, so even syntax that is misread cannot run a value.
 *
 * @module
 */

/** Stands for a value. No argument of a process can hold this character. */
export const SLOT = "\0";

const WORD_END = /[\s;&|<>()]/;
const COMPARISON = /^-(?:eq|ne|lt|le|gt|ge)$/;
const BEFORE_COMMAND = /^(?:if|then|else|elif|while|until|do|time|[!{])$/;
const HERE_DOCUMENT = /<<(-?)[ \t]*((?:'[^'\0]*'|"[^"\0]*"|\\[^\0]|[^\s;&|<>()'"\\\0])+)/y;

/** The slots of one script, in order, shared by the scanners of its pieces. */
interface Slots {
  variables: string[];
  used: number;
  numeric: Set<string>;
}

interface HereDocument {
  delimiter: string;
  quoted: boolean;
  stripsTabs: boolean;
  /** Where the output holds the delimiter as it was written. */
  piece: number;
}

/** Replaces each slot with its variable, quoted to stay one word. `numeric` are those read as arithmetic. */
export function fillSlots(text: string, variables: string[]): { code: string; numeric: Set<string> } {
  const slots: Slots = { variables, used: 0, numeric: new Set() };
  return { code: new Scanner(text, slots).script(), numeric: slots.numeric };
}

class Scanner {
  #at = 0;
  readonly #output: string[] = [];
  readonly #waiting: HereDocument[] = [];

  constructor(readonly text: string, readonly slots: Slots) {}

  script(): string {
    this.#commands(false);
    return this.#output.join("");
  }

  /** The body of a here-document whose delimiter is not quoted. */
  document(): string {
    while (this.#more) if (!this.#expansion("document")) this.#copy();
    return this.#output.join("");
  }

  get #more(): boolean {
    return this.#at < this.text.length;
  }

  #sees(text: string): boolean {
    return this.text.startsWith(text, this.#at);
  }

  #match(sticky: RegExp): RegExpExecArray | null {
    sticky.lastIndex = this.#at;
    return sticky.exec(this.text);
  }

  #copy(length = 1): void {
    this.#replace(length, this.text.slice(this.#at, this.#at + length));
  }

  #replace(length: number, code: string): void {
    this.#output.push(code);
    this.#at += length;
  }

  #slot(before = "", after = before): void {
    this.#replace(1, `${before}\${${this.slots.variables[this.slots.used++]}}${after}`);
  }

  #markNumeric(from: number): void {
    for (const name of this.slots.variables.slice(from, this.slots.used)) this.slots.numeric.add(name);
  }

  /** Commands, up to the end of the text or of `$(...)`. */
  #commands(nested: boolean): void {
    /** Open parentheses and `case` statements. A pattern's `)` closes neither. */
    const open: string[] = [];
    let command = "";
    let inTest = false;
    let previous = { word: "", firstSlot: 0 };
    while (this.#more) {
      const char = this.text[this.#at];
      if (char === "#") {
        while (this.#more && !this.#sees("\n")) this.#sees(SLOT) ? this.#slot() : this.#copy();
      } else if (this.#sees("((") && this.#isArithmetic()) this.#arithmetic("(", ")");
      else if (this.#sees("<<<")) this.#copy(3);
      else if (this.#sees("<<")) this.#announceDocument();
      else if (WORD_END.test(char)) {
        this.#copy();
        if (char === "\n") this.#documents();
        else if (char === "(") open.push(char);
        else if (char === ")" && open.at(-1) !== "case" && !open.pop() && nested) return;
        if ("\n;&|()".includes(char)) command = "";
      } else {
        const firstSlot = this.slots.used;
        const word = this.#word();
        if (!command && word === "case") open.push(word);
        if (!command && word === "esac" && open.at(-1) === "case") open.pop();
        if (!command && !BEFORE_COMMAND.test(word)) command = word;
        if (word === "[[" || word === "]]") inTest = word === "[[";
        if (inTest && COMPARISON.test(word)) this.#markNumeric(previous.firstSlot);
        if (command === "let" || (inTest && COMPARISON.test(previous.word))) this.#markNumeric(firstSlot);
        if (/^(?:declare|typeset|local)$/.test(command) && /^-\w*i/.test(word)) command = "let";
        previous = { word, firstSlot };
      }
    }
  }

  #word(): string {
    const start = this.#at;
    const array = this.#match(/\w+(?=\[[^\]\n]*\]\+?=)/y);
    if (array) {
      this.#copy(array[0].length);
      this.#arithmetic("[", "]");
    }
    while (this.#more && !WORD_END.test(this.text[this.#at])) this.#unquoted();
    return this.text.slice(start, this.#at);
  }

  /** One character or construct, where quotes have their usual meaning. */
  #unquoted(): void {
    if (this.#sees("'")) this.#singleQuoted("'");
    else if (this.#sees("$'")) this.#singleQuoted("$'");
    else if (this.#sees('"')) this.#doubleQuoted();
    else if (!this.#expansion("bare")) this.#copy();
  }

  #singleQuoted(opening: string): void {
    this.#copy(opening.length);
    while (this.#more && !this.#sees("'")) {
      if (this.#sees(SLOT)) this.#slot(`'"`, `"${opening}`);
      else if (opening === "'" || !this.#sees("\\")) this.#copy();
      else if (this.#sees(`\\${SLOT}`)) this.#replace(1, "\\\\");
      else this.#copy(2);
    }
    this.#copy();
  }

  #doubleQuoted(): void {
    this.#copy();
    while (this.#more && !this.#sees('"')) if (!this.#expansion("double")) this.#copy();
    this.#copy();
  }

  /** Takes a slot, an escape or an expansion, if one starts here. */
  #expansion(context: "bare" | "double" | "document"): boolean {
    if (this.#sees(SLOT)) this.#slot(context === "bare" ? '"' : "");
    else if (this.#sees(`\\${SLOT}`)) this.#replace(1, context === "bare" ? "" : "\\\\");
    else if (this.#sees(`$${SLOT}`)) this.#replace(1, "\\$");
    else if (this.#sees("\\") || this.#sees("$$")) this.#copy(2);
    else if (this.#sees("`")) this.#backticks(context === "double");
    else if (this.#sees("${")) this.#parameter(context === "bare");
    else if (this.#sees("$[")) {
      this.#copy();
      this.#arithmetic("[", "]");
    } else if (this.#sees("$(")) {
      this.#copy();
      if (this.#sees("((") && this.#isArithmetic()) this.#arithmetic("(", ")");
      else {
        this.#copy();
        this.#commands(true);
      }
    } else return false;
    return true;
  }

  /** Tells `((1 + 2))` from the subshells of `((a); b)`. */
  #isArithmetic(): boolean {
    let depth = 0;
    for (let at = this.#at + 1; at < this.text.length; at++) {
      if (this.text[at] === "(") depth++;
      else if (this.text[at] === ")" && --depth === 0) return this.text[at + 1] === ")";
    }
    return false;
  }

  #arithmetic(opening: string, closing: string): void {
    let depth = 0;
    do {
      if (this.#sees(opening)) depth++;
      else if (this.#sees(closing)) depth--;
      this.#operand();
    } while (this.#more && depth);
  }

  /** One character or construct of arithmetic. What a command inside it is given is not evaluated. */
  #operand(): void {
    const firstSlot = this.slots.used;
    const isCommand = this.#match(/`|\$\((?!\()/y);
    if (!this.#expansion("document")) this.#copy();
    if (!isCommand) this.#markNumeric(firstSlot);
  }

  /** `${name...}`. Its subscript, offset and length are arithmetic. */
  #parameter(bare: boolean): void {
    this.#copy(this.#match(/\$\{[#!]?(?:\w+|[@*?$!-])?/y)![0].length);
    if (this.#sees("[")) this.#arithmetic("[", "]");
    const isRange = this.#match(/:[^-=+?]/y);
    const isPattern = this.#match(/[#%/]/y);
    while (this.#more && !this.#sees("}")) {
      if (isRange) this.#operand();
      else if (!bare && !isPattern && this.#sees("'")) this.#copy();
      else this.#unquoted();
    }
    this.#copy();
  }

  /** The shell removes one level of backslashes before it reads the command. */
  #backticks(inDoubleQuotes: boolean): void {
    const [written, body, closing] = this.#match(/`((?:[^`\\]|\\[^])*)(`?)/y)!;
    if (!body.includes(SLOT)) return this.#copy(written.length);
    const command = body.replace(inDoubleQuotes ? /\\([$`\\"])/g : /\\([$`\\])/g, "$1");
    const code = new Scanner(command, this.slots).script();
    this.#replace(
      written.length,
      `\`${code.replace(inDoubleQuotes ? /[`\\"]/g : /[`\\]/g, "\\$&")}${closing}`,
    );
  }

  #announceDocument(): void {
    const found = this.#match(HERE_DOCUMENT);
    if (!found) return this.#copy(2);
    const [written, dash, word] = found;
    this.#copy(written.length - word.length);
    const delimiter = word.replace(/'([^']*)'|"([^"]*)"|\\([^])/g, "$1$2$3");
    const piece = this.#output.length;
    this.#waiting.push({ delimiter, quoted: delimiter !== word, stripsTabs: dash === "-", piece });
    this.#copy(word.length);
  }

  /** The bodies of the here-documents that the line just ended announced. */
  #documents(): void {
    for (const { delimiter, quoted, stripsTabs, piece } of this.#waiting.splice(0)) {
      let body = "";
      let last = "";
      while (this.#more && !last) {
        const line = this.#match(/[^\n]*\n?/y)![0];
        this.#at += line.length;
        if (line.replace(stripsTabs ? /^\t+|\n$/g : /\n$/, "") === delimiter) last = line;
        else body += line;
      }
      if (quoted && body.includes(SLOT)) {
        // Nothing expands under a quoted delimiter, so it loses its quotes and the body is escaped instead.
        let plain = delimiter.replace(/\W/g, "_") || "_";
        while (body.includes(plain)) plain += "_";
        this.#output[piece] = plain;
        body = body.replace(/[$`\\]/g, "\\$&");
        last &&= `${plain}\n`;
      }
      this.#output.push(body.includes(SLOT) ? new Scanner(body, this.slots).document() : body, last);
    }
  }
}
