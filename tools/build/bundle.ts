// Start-up time is mostly the count and size of the files that Deno opens, so the bundle is shaped for that.
import { basename, dirname, join } from "pathe";
import { type Plugin, rolldown } from "rolldown";
import { runDeno } from "./deno.ts";
import { compileEagerly } from "./eager.ts";
import { chunksIn, writeAtomically } from "./paths.ts";
import { rehearse } from "./rehearsal.ts";

const ENTRY = "main.js";

/** A CommonJS package under the OpenAPI linter requires `node:buffer`, and a bundle has no `require`. */
const IMPORT_BUFFER: Plugin = {
  name: "import-buffer",
  transform(code): string | null {
    const imported = code.replace(/(?<![\w$])(?!import\b)[\w$]+\("node:buffer"\)/g, "nodeBuffer");
    return imported === code ? null : `import * as nodeBuffer from "node:buffer";${imported}`;
  },
};

/** Bundles the command line into `out`, and gives the path of its entry. */
export async function bundle(out: string): Promise<string> {
  const draft = Deno.makeTempDirSync({ prefix: "maestro-bundle-" });
  try {
    // The browser platform takes each package's ES build; a CommonJS one would load `node:module` at start-up.
    const flags = ["--platform", "browser", "--external=node:*", "--code-splitting", "--minify"];
    await runDeno(["bundle", ...flags, "--outdir", draft, "cli/main.ts"]);
    const files = await regroup(join(draft, ENTRY));
    publish(files, join(draft, "rehearsed"));
    for (const [name, ran] of await rehearse(join(draft, "rehearsed", ENTRY))) {
      if (files.has(name)) files.set(name, compileEagerly(files.get(name)!, ran));
    }
    publish(files, out);
  } finally {
    Deno.removeSync(draft, { recursive: true });
  }
  return join(out, ENTRY);
}

/** `deno bundle` cuts the entry into a file for each set of lazy importers, some thirty. This makes it one. */
async function regroup(input: string): Promise<Map<string, string>> {
  await using build = await rolldown({
    input,
    external: /^node:/,
    platform: "neutral",
    plugins: [IMPORT_BUFFER],
    preserveEntrySignatures: false,
  });
  // The first group to name a file gets it. The others spare their calls a dozen files each.
  const groups = Object.entries({
    main: /^main\./,
    hooks: /^hook-/,
    scripts: /^exec-/,
    builtins: /^(?:automatic_steps|init|packs)-/,
    compiler: /^(?:validate|compile)-/,
    checkouts: /^(?:isolated_steps|worktrees|git_copies|command_lines)-/,
    branches: /^(?:branch|specialists|start)-/,
    verdicts: /^judge-/,
  })
    .map(([name, roots], index) => {
      const paths = importedBy(input, roots);
      return { name, test: (id: string): boolean => paths.has(id), priority: 10 - index };
    });
  const { output } = await build.generate({
    codeSplitting: { groups },
    minify: true,
    comments: false,
    chunkFileNames: ({ name }) => `${name.replace(/-\w{8}$/, "")}-[hash].js`,
  });
  const chunks = output.flatMap((file) => file.type === "chunk" ? [file] : []);
  const names = new Set(chunks.map(({ fileName }) => fileName));
  // Deno reads every file that a literal `import()` names before it runs a line.
  const hideImports = (code: string): string =>
    code.replace(
      /\bimport\((["`]\.\/([\w.-]+)["`])\)/g,
      (call, path, name) => names.has(name) ? `import(String(${path}))` : call,
    );
  return new Map(
    chunks.map(({ fileName, code }) => [fileName, hideImports(fileName === ENTRY ? inAscii(code) : code)]),
  );
}

/** One character past ASCII has V8 copy the whole source, at two bytes for each. Raw text cannot be escaped. */
function inAscii(code: string): string {
  if (/\.raw`[^`]*[\u0080-\uffff]|\\[\u0080-\uffff]/.test(code)) return code;
  return code.replace(/[\u0080-\uffff]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`);
}

/** The files beside `entry` that match, and all that they import statically. */
function importedBy(entry: string, names: RegExp): Set<string> {
  const folder = dirname(entry);
  const paths = new Set([entry, ...chunksIn(folder)].filter((path) => names.test(basename(path))));
  for (const path of paths) {
    for (const [, name] of Deno.readTextFileSync(path).matchAll(/(?:from|import)"\.\/([\w.-]+)"/g)) {
      paths.add(join(folder, name));
    }
  }
  return paths;
}

function publish(files: Map<string, string>, out: string): void {
  // Deno looks for a config above the entry, and reading the checkout's, with its lock file, costs 4 ms a call.
  writeAtomically(join(out, "deno.json"), '{ "lock": false }\n');
  // The entry goes last, so that it never names a chunk that is not there yet.
  for (const name of [...[...files.keys()].filter((name) => name !== ENTRY), ENTRY]) {
    writeAtomically(join(out, name), files.get(name)!);
  }
  for (const path of chunksIn(out)) if (!files.has(path.slice(out.length + 1))) Deno.removeSync(path);
}
