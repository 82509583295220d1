import { deepEqual, ok } from "node:assert/strict";
import { dirname, join } from "pathe";
import { REPO } from "./support/cli.ts";

/** Lower layers first. A file may import from its own layer and those before it. */
const LAYERS = [
  /^engine\/base\//,
  /^engine\/workflow\//,
  /^engine\/run\//,
  /^engine\/simulation\//,
  /^engine\/store\//,
  /^engine\/host\//,
  /^engine\/builtins\//,
  /^engine\/runtime\//,
  /^engine\/operations\//,
  /^engine\/pack(?:_parsers)?\.ts/,
  /^workflows\/builtins\//,
  /^ui\//,
  /^(?:cli|library)\//,
];
const PURE_LAYERS = 4;

function sourcesIn(folder: string): string[] {
  return [...Deno.readDirSync(join(REPO, folder))].flatMap(({ name, isDirectory }) =>
    isDirectory ? sourcesIn(`${folder}/${name}`) : /\.tsx?$/.test(name) ? [`${folder}/${name}`] : []
  );
}

const SOURCES = ["engine", "workflows", "cli", "library", "ui"].flatMap(sourcesIn);
const layerOf = (file: string) => LAYERS.findIndex((pattern) => pattern.test(file));
const codeOf = (file: string) =>
  Deno.readTextFileSync(join(REPO, file)).replace(/\/\*[^]*?\*\/|^\s*\/\/.*/gm, "");

const IMPORTS = SOURCES.flatMap((from) =>
  [...codeOf(from).matchAll(/(?:from |import\(\s*)"(\.[^"]+)"/g)].map((
    [, path],
  ) => [from, join(dirname(from), path)])
).filter(([from, to]) => !(/^(?:cli|ui)\//.test(from) && /^(?:generated\/|deno\.json)/.test(to)));

Deno.test("imports point down", () => {
  ok(IMPORTS.length > 100);
  deepEqual(SOURCES.filter((file) => layerOf(file) < 0), []);
  deepEqual(IMPORTS.filter(([from, to]) => layerOf(to) < 0 || layerOf(to) > layerOf(from)), []);
});

Deno.test("no file of the command line loads itself, even on demand", () => {
  const loads = (from: string) =>
    [
      ...codeOf(from).replace(/^(?:im|ex)port type [^;]+;/gm, "").matchAll(
        /(?:from |import\(\s*)"(\.[^"]+)"/g,
      ),
    ]
      .map(([, path]) => join(dirname(from), path)).filter((to) => to.startsWith("cli/"));
  const cleared = new Set<string>();
  const visit = (file: string, path: string[]) => {
    ok(!path.includes(file), [...path.slice(path.indexOf(file)), file].join(" -> "));
    if (cleared.has(file)) return;
    for (const to of loads(file)) visit(to, [...path, file]);
    cleared.add(file);
  };
  visit("cli/main.ts", []);
  ok(cleared.size > 50);
});

Deno.test("only its own folder names a harness's events, tools and settings", () => {
  const own = /hook_event_name|PreToolUse|AskUserQuestion|apply_patch|\.(?:claude|codex|cursor)\//;
  const neutral = SOURCES.filter((file) => file.startsWith("cli/") && !file.startsWith("cli/harnesses/"));
  deepEqual(neutral.filter((file) => own.test(codeOf(file))), []);
});

Deno.test("the engine names a harness only in paths of the user's, and in the protocol's `claude_model`", () => {
  const named = (file: string) =>
    /claude|codex|\.cursor(?!s)\b|copilot|gemini|opencode/i.test(codeOf(file).replaceAll("claude_model", ""));
  deepEqual(SOURCES.filter((file) => file.startsWith("engine/") && named(file)).sort(), [
    "engine/host/sandbox/protected.ts",
    "engine/run/flow/prepare.ts",
    "engine/run/settings.ts",
    "engine/workflow/sources.ts",
  ]);
});

Deno.test("a pack sees the engine only through its door", () => {
  const outward = IMPORTS.filter(([from, to]) =>
    from.startsWith("workflows/") && !to.startsWith("workflows/")
  );
  deepEqual(new Set(outward.map(([, to]) => to)), new Set(["engine/pack.ts", "engine/pack_parsers.ts"]));
});

Deno.test("the pure layers use no I/O, clock or randomness", () => {
  const impure =
    /\bDeno\.|\bprocess\.|"node:|\bDate\.now\b|new Date\(\)|Math\.random|\bcrypto\.|\bfetch\(|setTimeout|performance\./;
  deepEqual(SOURCES.filter((file) => layerOf(file) < PURE_LAYERS && impure.test(codeOf(file))), []);
});

Deno.test("the runtime, the operations and the built-ins write only through the store", () => {
  const writes = /\bDeno\.(?:write|open|create|mkdir|remove|rename|copyFile|truncate|symlink|link)/;
  const above = SOURCES.filter((file) =>
    /^engine\/(?:runtime|operations|builtins)\/|^workflows\//.test(file)
  );
  ok(above.length > 50);
  deepEqual(above.filter((file) => writes.test(codeOf(file))), []);
});
