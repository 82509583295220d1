/** Tells from its text which files a shell command uses, and owns up when it cannot. @module */

/** Their arguments name nothing that they read. */
const INERT = new Set(
  "echo printf mkdir dirname basename tr seq expr sleep set exit true false :".split(" "),
);
/** They read only the files that their arguments name. */
const FILTERS = new Set(
  "cat head tail wc sort uniq cut paste tee grep sed awk jq cmp test [ md5sum sha256sum".split(" "),
);

const BEFORE_PROGRAM = /^(?:if|then|elif|else|fi|[!{}]|\w+=.*)$/s;
const SUBSTITUTION = /\$\(([^()]*)\)/;
const TOKEN = /\d*[<>]&[\d-]|(\d*>>?|&>>?|<)|([;&|()\n])|((?:'[^']*'|"(?:\\.|[^"\\])*"|\\.|[^\s;&|()<>])+)/gs;
const QUOTED = /'([^']*)'|"((?:\\.|[^"\\])*)"|\\(.)/gs;
/** Such as a program for awk, or a regular expression. */
const QUOTED_CODE = /^(?:'[^']*[{*?[$\\|][^']*'|"[^"$`]*[{*?[\\|][^"$`]*")$/;

export interface CommandFiles {
  reads: string[];
  writes: string[];
  appends: string[];
  /** False when it may use other files too, as `make`, a script or `cat $f` may. */
  complete: boolean;
}

export function filesOfCommand(command: string): CommandFiles {
  let text = command;
  for (let inner; (inner = SUBSTITUTION.exec(text));) {
    text = `${text.replace(SUBSTITUTION, () => "$_")}\n${inner[1]}`;
  }
  const files: CommandFiles = { reads: [], writes: [], appends: [], complete: !/`|\$\(/.test(text) };
  const note = (list: string[], word: string): void => {
    const path = word.replace(QUOTED, "$1$2$3").replace(/^\.\//, "");
    if (path.includes("$")) files.complete = false;
    else if (path && !path.startsWith("/")) list.push(path);
  };

  let program: string | undefined;
  let target: string[] | undefined;
  for (const [, redirect, separator, word] of text.matchAll(TOKEN)) {
    if (separator) program = undefined;
    if (redirect) {
      target = redirect === "<" ? files.reads : redirect.endsWith(">>") ? files.appends : files.writes;
    }
    if (!word) continue;
    if (target) note(target, word);
    else if (program === undefined) {
      if (!BEFORE_PROGRAM.test(word)) program = word;
      if (program && !INERT.has(program) && !FILTERS.has(program)) files.complete = false;
      if (program?.includes("/")) note(files.reads, word);
    } else if (program === "grep" && /^-(?:\w*[rR]|-.*rec)/.test(word)) files.complete = false;
    else if (!INERT.has(program) && !QUOTED_CODE.test(word)) {
      note(files.reads, word.replace(/^--[\w-]+=|^-.*|^[\]=]$/s, ""));
    }
    target = undefined;
  }
  return files;
}
