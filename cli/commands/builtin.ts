import { MaestroError } from "../../engine/base/errors.ts";
import type { BuiltinSpec } from "../../engine/workflow/builtin_spec.ts";
import { own, type Values } from "../../engine/base/json.ts";
import { describeType } from "../../engine/run/tasks/outputs.ts";
import { builtinNamed, callBuiltin } from "../../engine/run/builtins/call.ts";
import { builtinsOf } from "../../engine/builtins/catalog.ts";
import { builtinContext } from "../../engine/runtime/builtins.ts";
import type { Call } from "../../engine/runtime/command.ts";
import { columns } from "../terminal/columns.ts";

const PATH_ARGUMENT = /(?:^|_)(?:path|file|folder|dir|prd|decisions|questions|schema)$/;

export async function builtin(call: Call): Promise<number | void> {
  const [name, ...words] = call.positionals;
  const builtins = builtinsOf(call.project.packs);
  if (name === undefined) {
    const rows = Object.entries(builtins).sort(([a], [b]) => a < b ? -1 : 1);
    return call.print(columns(rows.map(([name, { kind, summary }]) => [name, kind, summary])));
  }
  const spec = builtinNamed(builtins, name);
  if (call.has("describe")) return call.print(describe(name, spec));

  const args = argumentsOf(name, spec, words);
  // Built-ins take paths from the project's root, and people type them from where they are.
  for (const key of call.cwd === call.project.root ? [] : Object.keys(spec.args)) {
    if (PATH_ARGUMENT.test(key) && args[key]) args[key] = call.path(String(args[key]));
  }
  const context = await builtinContext(call.project);
  const { outputs, complaints = [] } = await callBuiltin(builtins, name, args, context);
  call.print(outputs);
  for (const complaint of complaints) call.warn(complaint);
  return complaints.length ? 1 : 0;
}

function argumentsOf(name: string, { args: declared }: BuiltinSpec, words: string[]): Values {
  const refuse = (reason: string): never => {
    throw new MaestroError("usage", reason, `See "maestro builtin ${name} --describe"`);
  };
  const keyOf = (typed: string): string => own(declared, typed) ? typed : typed.replaceAll("-", "_");
  const args: Values = {};
  const unnamed: string[] = [];
  for (let index = 0; index < words.length; index++) {
    const word = words[index];
    const [, pairName, value] = /^(?:--)?([\w-]+)=(.*)$/s.exec(word) ?? [];
    if (pairName) args[keyOf(pairName)] = value;
    else if (word.startsWith("--")) {
      const key = keyOf(word.slice(2));
      const isSwitch = own(declared, key)?.type === "boolean" && !/^(?:true|false)$/.test(words[index + 1]);
      args[key] = isSwitch || (words[++index] ?? refuse(`${word} needs a value`));
    } else unnamed.push(word);
  }
  const first = Object.keys(declared).find((key) => declared[key].required);
  if (unnamed.length && first !== undefined && !own(args, first)) args[first] = unnamed.shift()!;
  if (unnamed.length) refuse(`Cannot tell which argument of "${name}" is "${unnamed[0]}"`);
  return args;
}

function describe(name: string, { summary, args, outputs }: BuiltinSpec): string {
  const section = (title: string, rows: string[][]): string[] =>
    rows.length ? [`${title}:\n${columns(rows.map((row) => ["", ...row]))}`] : [];
  return [
    `${name}: ${summary}`,
    ...section(
      "Arguments",
      Object.entries(args).map(([key, { type, required, description }]) => [
        key,
        `${describeType(type)}${required ? ", required" : ""}`,
        description,
      ]),
    ),
    ...section("Outputs", Object.entries(outputs).map(([key, type]) => [key, describeType(type)])),
  ].join("\n\n");
}
