// Runs validators on real files: the sample documents, with edits.
import { deepEqual, equal, match, ok } from "node:assert/strict";
import { VALIDATOR_BUILTINS } from "../../workflows/builtins/validators/catalog.ts";
import { DiskFiles } from "../../engine/store/files.ts";
import { REPO, TestProject } from "../support/cli.ts";

const FOLDER = `${REPO}/tests/fixtures/sdlc`;

export const SAMPLES = Object.fromEntries(
  Array.from(Deno.readDirSync(FOLDER))
    .filter(({ isFile }) => isFile)
    .map(({ name }) => [name, Deno.readTextFileSync(`${FOLDER}/${name}`)]),
);

/** Calls a built-in in a project of `files`. `after` is the text of `args.path` when it has finished. */
export async function call(name, args, files = SAMPLES) {
  using project = new TestProject(files);
  const entry = VALIDATOR_BUILTINS[name];
  const { outputs, complaints = [] } = await (await entry.load())(args, {
    files: new DiskFiles(project.root),
  });
  deepEqual(Object.keys(outputs).sort(), Object.keys(entry.outputs).sort());
  return { outputs, complaints, after: args.path in files ? project.read(args.path) : undefined };
}

/** A sample with each `[old, new]` replaced. */
export function edited(name, ...edits) {
  return edits.reduce((text, [old, replacement]) => {
    const next = text.replace(old, () => replacement);
    ok(next !== text, `${name} has no ${old}`);
    return next;
  }, SAMPLES[name]);
}

/** A JSON sample after `change`. */
export function changed(name, change) {
  const value = JSON.parse(SAMPLES[name]);
  change(value);
  return JSON.stringify(value, null, 2);
}

/** Expects exactly these complaints on `text`, each as `[text on its line, pattern]`. */
export async function expectComplaints(name, args, text, expected, others = SAMPLES) {
  const files = { ...others, [args.path]: text };
  const { outputs, complaints } = await call(name, args, files);
  equal(complaints.length, expected.length, complaints.join("\n"));
  expected.forEach(([source, pattern], index) => {
    const [, path, line] = /^(.+?):(\d+): /.exec(complaints[index]);
    match(complaints[index], pattern);
    ok(files[path].split("\n")[line - 1].includes(source), `${complaints[index]} is not at "${source}"`);
  });
  equal(outputs.valid, expected.length === 0);
  equal(outputs.error_count, expected.length);
  return outputs;
}

/** One test for each row of `[title, text, ...complaints]`. */
export function rules(name, args, rows) {
  for (const [title, text, ...expected] of rows) {
    Deno.test(`${name}: ${title}`, async () => void await expectComplaints(name, args, text, expected));
  }
}
