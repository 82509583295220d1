import { fillSlots, SLOT } from "./shell_slots.ts";
import { type Lookup, nameOf, parseTemplate, renderText, toText } from "./template.ts";

const SHELL = /(?:^|[\\/])(?:a|ba|da|k|mk|z)?sh(?:\.exe)?$/;

/**
 * Renders a script's argv. In the text of `sh -c`, a run-time value never becomes code: it is passed as a
 * positional parameter, and the text refers to it. `${config.*}` is the author's own, and is pasted.
 *
 * A value that is no number, where the shell would evaluate it as arithmetic, makes the script exit with 2
 * before it does anything.
 */
export function renderArgv(run: string[], lookup: Lookup): string[] {
  const argv = run.map((template) => renderText(template, lookup));
  const found = findShellText(argv);
  if (!found) return argv;

  const values: string[] = [];
  const names: string[] = [];
  /** For each slot, the index of its value. */
  const slots: number[] = [];
  let text = "";
  for (const part of parseTemplate(run[found.text])) {
    const name = typeof part === "string" ? undefined : nameOf(part, lookup);
    if (name === undefined || name.startsWith("config.")) {
      text += toText(name === undefined ? part as string : lookup(name)).replaceAll(SLOT, "");
      continue;
    }
    if (!names.includes(name)) {
      names.push(name);
      values.push(toText(lookup(name)));
    }
    slots.push(names.indexOf(name));
    text += SLOT;
  }
  if (!slots.length) return argv;

  const { code, numeric } = fillSlots(text, slots.map(variable));
  // Variables, unlike parameters, reach into functions; and the shift gives the author's arguments their numbers.
  const prelude = [
    values.map((_, index) => `${variable(index)}=\${${index + 1}}`).join(" "),
    `shift ${values.length}`,
    ...values.flatMap((_, index) => numeric.has(variable(index)) ? numberGuard(index, names[index]) : []),
  ];
  const [scriptName = argv[found.shell], ...extra] = argv.slice(found.text + 1);
  return [...argv.slice(0, found.text), `${prelude.join("; ")}; ${code}`, scriptName, ...values, ...extra];
}

function variable(index: number): string {
  return `_m${index + 1}`;
}

function numberGuard(index: number, name: string): string {
  const complaint = `${name.replace(/[^\w.-]/g, "?")} is used in arithmetic, but is not a number`;
  return `case \${${variable(index)}#-} in *[!0-9.]*) echo '${complaint}' >&2; exit 2;; esac`;
}

/** Finds a shell with `-c`, also behind a wrapper such as `env` or `timeout`. */
function findShellText(argv: string[]): { shell: number; text: number } | undefined {
  for (let shell = 0; shell < argv.length - 2; shell++) {
    if (!SHELL.test(argv[shell])) continue;
    let takesText = false;
    let text = shell + 1;
    while (/^[-+][-\w]*$/.test(argv[text] ?? "")) {
      const option = argv[text++];
      if (option === "--" || option === "-") break;
      if (option === "--rcfile" || option === "--init-file") text++;
      if (option.startsWith("--")) continue;
      takesText ||= option.includes("c");
      // Each `o` takes the name of an option, as in `-euo pipefail`.
      text += option.replace(/[^oO]/g, "").length;
    }
    if (takesText && text < argv.length) return { shell, text };
  }
}
