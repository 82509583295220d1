import { STACKS } from "../packs.ts";
import { MaestroError } from "../../engine/base/errors.ts";
import { own } from "../../engine/base/json.ts";
import { PACKAGE_WORKFLOWS, SELF_SERVE_WORKFLOWS } from "../../engine/workflow/sources.ts";
import { didYouMean } from "../../engine/base/suggest.ts";
import type { Call, Command } from "../../engine/runtime/command.ts";
import { COMPLETION_SCRIPTS } from "../install/completion_scripts.ts";

/** Names come from the project's files, and a shell pastes them in unquoted. */
const PLAIN_WORD = /^[\w.,-]+$/;

export async function completions(call: Call): Promise<void> {
  const word = call.text("word");
  if (word !== undefined) {
    const found = candidates(call, await call.commands(), word).filter((name) =>
      name.startsWith(word) && PLAIN_WORD.test(name)
    );
    if (found.length > 0) call.print(found.join("\n"));
    return;
  }
  const [shell = ""] = call.positionals;
  const script = own(COMPLETION_SCRIPTS, shell.toLowerCase());
  if (script) return call.print(script);
  const shells = Object.keys(COMPLETION_SCRIPTS);
  throw new MaestroError(
    "usage",
    shell
      ? `Cannot complete for "${shell}"${didYouMean(shell, shells)}`
      : "Cannot print a script without a shell",
    `Choose from: ${shells.join(", ")}`,
  );
}

function candidates(call: Call, commands: readonly Command[], word: string): readonly string[] {
  // Bash parts `--slug=x` at the equals sign.
  const [verb, ...rest] = call.positionals.filter((typed) => typed !== "=");
  if (verb === undefined || verb === "help") return commands.map((command) => command.name);
  const command = commands.find(({ name }) => name === verb);
  if (!command) return [];
  if (word.startsWith("-")) return flagNames(command);

  const name = /^--(.+)/.exec(rest.at(-1) ?? "")?.[1] ?? "";
  const flag = own(command.flags, name);
  if (!flag || flag.type === "boolean") {
    const { arguments: takes = "" } = command;
    // With nothing typed, the shell offers files, which these verbs take too.
    if (word && /WORKFLOW|FILE\|ID/.test(takes)) return workflowNames(call);
    // In the table's `arguments`, upper case stands for a value and lower case is meant literally.
    return takes.match(/\b[a-z][a-z-]*/g) ?? [];
  }
  if (name === "slug") return call.project.slugs();
  if (name === "stack") {
    return [...STACKS, "all", "none", "auto"].map((stack) => word.replace(/[^,]*$/, stack));
  }
  return name === "workflow" ? workflowNames(call) : flag.choices ?? [];
}

function workflowNames({ project }: Call): string[] {
  return [PACKAGE_WORKFLOWS, SELF_SERVE_WORKFLOWS].flatMap((folder) => project.files.list(folder))
    .flatMap((file) => /^[^.]+(?=\.(ya?ml|json)$)/.exec(file)?.[0] ?? []);
}

function flagNames({ flags }: Command): string[] {
  const names = Object.entries(flags).flatMap(([name, { type }]) =>
    type === "text" ? [name, `${name}-file`] : name
  );
  return [...names, "help"].map((name) => `--${name}`);
}
