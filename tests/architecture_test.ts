import { deepEqual, ok } from "node:assert/strict";
import { dirname, join } from "pathe";
import { REPO } from "./support/cli.ts";

/** Lower layers first. A file may import from its own layer and those before it. */
const LAYERS = [
  /^engine\/workflow\//,
  /^engine\/run\//,
  /^engine\/(store|host|builtins)\//,
  /^engine\/(driver\.ts|operations\/)/,
  /^(cli|ui|generated)\/|^mod\.ts|^deno\.json/,
];
const PURE_LAYERS = 2;

function sourcesIn(folder: string): string[] {
  return [...Deno.readDirSync(join(REPO, folder))].flatMap(({ name, isDirectory }) =>
    isDirectory ? sourcesIn(`${folder}/${name}`) : /\.tsx?$/.test(name) ? [`${folder}/${name}`] : []
  );
}

const SOURCES = ["engine", "cli", "ui"].flatMap(sourcesIn);
const layerOf = (file: string) => LAYERS.findIndex((pattern) => pattern.test(file));
const codeOf = (file: string) =>
  Deno.readTextFileSync(join(REPO, file)).replace(/\/\*[^]*?\*\/|^\s*\/\/.*/gm, "");

Deno.test("imports point one way", () => {
  const imports = SOURCES.flatMap((file) =>
    [...codeOf(file).matchAll(/(?:from |import\()"(\.[^"]+)"/g)].map((
      [, path],
    ) => [file, join(dirname(file), path)])
  );
  ok(imports.length > 100);
  deepEqual(imports.filter(([from, to]) => layerOf(to) < 0 || layerOf(to) > layerOf(from)), []);
  // Only the catalog, and the pack's own verbs, know of the SDLC pack.
  const knowsPack = imports.filter(([from, to]) =>
    to.includes("/sdlc/") && /^engine\/(?!builtins\/)/.test(from)
  );
  deepEqual(knowsPack, []);
});

Deno.test("the pure layers use no I/O, clock or randomness", () => {
  const impure =
    /\bDeno\.|\bprocess\.|"node:|\bDate\.now\b|new Date\(\)|Math\.random|\bcrypto\.|\bfetch\(|setTimeout|performance\./;
  deepEqual(SOURCES.filter((file) => layerOf(file) < PURE_LAYERS && impure.test(codeOf(file))), []);
});

Deno.test("the driver, the operations and the built-ins write only through the store", () => {
  const writes = /\bDeno\.(?:write|open|create|mkdir|remove|rename|copyFile|truncate|symlink|link)/;
  const above = SOURCES.filter((file) => /^engine\/(?:driver\.ts|operations\/|builtins\/)/.test(file));
  ok(above.length > 50);
  deepEqual(above.filter((file) => writes.test(codeOf(file))), []);
});
