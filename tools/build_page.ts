/**
 * Makes the builder's page: one HTML file that holds its script, styles and font, and loads nothing else.
 *
 * @module
 */
import { createHash } from "node:crypto";
import { fileURLToPath } from "node:url";
import { gzipSync } from "node:zlib";
import { join } from "pathe";
import { type Plugin, rolldown } from "rolldown";
import { runDeno } from "./build/deno.ts";

const APP = fileURLToPath(new URL("../ui/app/", import.meta.url));
const ICON = "<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 32 32'>" +
  "<rect width='32' height='32' rx='8' fill='#5b4bdb'/><path d='M8 23V10l8 9 8-9v13' fill='none' " +
  "stroke='#fff' stroke-width='3' stroke-linecap='round' stroke-linejoin='round'/></svg>";

/** The OpenAPI linter is as large as the rest of the page, and only a scenario with a real contract would load it. */
const LINTER = "openapi_linter.ts";
const WITHOUT_LINTER: Plugin = {
  name: "without-linter",
  resolveId: (id) => id.endsWith(LINTER) ? LINTER : null,
  load: (id) =>
    id === LINTER
      ? `export function lintContract() { throw new Error('The builder cannot check OpenAPI: use "maestro test"'); }`
      : null,
};

/** What is drawn while the script starts. */
const MASTHEAD = `<header class="masthead"><div class="row"><span class="logo">${ICON}</span>` +
  `<span class="brand">Maestro</span></div></header>`;

/**
 * The scripts travel compressed: the page is half the size and quicker to parse, and neither an HTML parser nor
 * the bundler that embeds the page can find anything in them to act on. The policy still checks their hashes.
 * Each defines one CommonJS module. All but the first stand after this loader, which so starts before they are
 * parsed, and each is unpacked only when an `import()` asks for it, so a promise will do.
 */
const LOADER = `
const [waiting, defined, loading, made] = [{}, {}, {}, {}];
const parsed = new Promise((resolve) =>
  document.readyState === "loading" ? addEventListener("DOMContentLoaded", resolve) : resolve());
globalThis.defineModule = (id, define) => waiting[id](defined[id] = define);
async function unpack(id) {
  const packed = atob(document.getElementById(id).text);
  const bytes = new Uint8Array(packed.length);
  for (let index = 0; index < bytes.length; index++) bytes[index] = packed.charCodeAt(index);
  const text = await new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).text();
  document.head.append(Object.assign(document.createElement("script"), { type: "module", async: true, text }));
  await new Promise((resolve) => waiting[id] = resolve);
}
const load = (id) => loading[id] ??= unpack(id);
const needsOf = (id) => JSON.parse(document.getElementById(id).dataset.needs);
function run(id) {
  if (!made[id]) defined[id](made[id] = {}, require);
  return made[id];
}
function require(name) {
  const id = name === "./main.js" ? "packed" : name;
  if (made[id] || (defined[id] && needsOf(id).every((need) => defined[need]))) return run(id);
  return parsed.then(() => Promise.all(needsOf(id).map(load))).then(() => run(id));
}
await load("packed");
run("packed");
`;

interface Script {
  id: string;
  code: string;
  /** The ids of the scripts that must be unpacked before it runs, its own among them. */
  needs: string[];
}

export async function buildPage(): Promise<string> {
  const scripts = await bundleScripts();
  const [first, ...later] = scripts.map(packed);
  const policy = [
    "default-src 'none'",
    `script-src ${[LOADER, ...scripts.map(({ code }) => code)].map(allowed).join(" ")}`,
    // CodeMirror writes its own style sheet. With no source to load from, a style can leak nothing.
    "style-src 'unsafe-inline'",
    "img-src data: blob:",
    "font-src data:",
    "connect-src 'self'",
    "base-uri 'none'",
    "form-action 'none'",
  ].join("; ");
  return `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${policy}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>Maestro</title>
<link rel="icon" href="data:image/svg+xml,${encodeURIComponent(ICON)}">
<style>${styles()}</style>
</head>
<body>
<div id="root">${MASTHEAD}</div>
<noscript>The Maestro builder needs JavaScript.</noscript>
${first}
<script type="module" async>${LOADER}</script>
${later.join("\n")}
</body>
</html>
`;
}

function allowed(script: string): string {
  return `'sha256-${createHash("sha256").update(script).digest("base64")}'`;
}

function packed({ id, code, needs }: Script): string {
  const text = gzipSync(code, { level: 9 }).toString("base64");
  return `<script id="${id}" type="application/gzip" data-needs='${JSON.stringify(needs)}'>${text}</script>`;
}

/** What the first screen needs, and then a script for each part that is imported later. */
async function bundleScripts(): Promise<Script[]> {
  const draft = Deno.makeTempDirSync({ prefix: "maestro-page-" });
  try {
    const flags = ["--platform", "browser", "--code-splitting", "--minify", "--outdir", draft];
    await runDeno(["bundle", ...flags, `--external=*/${LINTER}`, join(APP, "main.tsx")], undefined, {
      NODE_ENV: "production",
    });
    await using build = await rolldown({
      input: join(draft, "main.js"),
      preserveEntrySignatures: false,
      plugins: [WITHOUT_LINTER],
    });
    const { output } = await build.generate({
      format: "cjs",
      minify: true,
      codeSplitting: { groups: [{ name: "main", tags: ["$initial"] }] },
    });
    const chunks = new Map(output.flatMap((file) => file.type === "chunk" ? [[file.fileName, file]] : []));
    const idOf = (name: string): string => name === "main.js" ? "packed" : `./${name}`;
    return Array.from(chunks, ([name, { code }]) => {
      const needs = new Set([name]);
      for (const need of needs) for (const other of chunks.get(need)!.imports) needs.add(other);
      return {
        id: idOf(name),
        code: `defineModule("${idOf(name)}",(function(exports,require){${code}\n}))`,
        needs: Array.from(needs, idOf),
      };
    });
  } finally {
    Deno.removeSync(draft, { recursive: true });
  }
}

function styles(): string {
  const packaged = (specifier: string): Uint8Array =>
    Deno.readFileSync(new URL(import.meta.resolve(specifier)));
  const font = packaged("@fontsource-variable/inter/files/inter-latin-wght-normal.woff2").toBase64();
  const sheets = Array.from(Deno.readDirSync(join(APP, "styles")), ({ name }) => name).sort();
  return [
    "/* Inter is by The Inter Project Authors, under the SIL Open Font License 1.1. */",
    `@font-face{font-family:Inter;font-weight:100 900;src:url(data:font/woff2;base64,${font})}`,
    new TextDecoder().decode(packaged("@xyflow/react/base.css")),
    ...sheets.map((name) => Deno.readTextFileSync(join(APP, "styles", name))),
  ].join("\n");
}
