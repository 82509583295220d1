/**
 * Makes the builder's page: one HTML file that holds its script, styles and font, and loads nothing else.
 *
 * @module
 */
import { createHash } from "node:crypto";
import { fileURLToPath } from "node:url";
import { gzipSync } from "node:zlib";
import { join } from "pathe";
import { rolldown } from "rolldown";
import { runDeno } from "./build/deno.ts";

const APP = fileURLToPath(new URL("../ui/app/", import.meta.url));
const ICON = "<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 32 32'>" +
  "<rect width='32' height='32' rx='8' fill='#5b4bdb'/><path d='M8 23V10l8 9 8-9v13' fill='none' " +
  "stroke='#fff' stroke-width='3' stroke-linecap='round' stroke-linejoin='round'/></svg>";

/** What is drawn while the script starts. */
const MASTHEAD = `<header class="masthead"><div class="row"><span class="logo">${ICON}</span>` +
  `<span class="brand">Maestro</span></div></header>`;

/**
 * The scripts travel compressed: the page is half the size and quicker to parse, and neither an HTML parser nor
 * the bundler that embeds the page can find anything in them to act on. The policy still checks their hashes.
 * Each defines CommonJS modules. One of the later script is first asked for by an `import()`, so a promise will do.
 */
const LOADER = `
const [defined, made] = [{}, {}];
let later;
async function load(id) {
  const packed = atob(document.getElementById(id).text);
  const bytes = new Uint8Array(packed.length);
  for (let index = 0; index < bytes.length; index++) bytes[index] = packed.charCodeAt(index);
  const text = await new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).text();
  document.body.append(Object.assign(document.createElement("script"), { type: "module", text }));
  Object.assign(defined, await new Promise((resolve) => globalThis.defineModules = resolve));
}
function require(name) {
  if (!defined[name]) return (later ??= load("later")).then(() => require(name));
  if (!made[name]) defined[name](made[name] = {}, require);
  return made[name];
}
await load("packed");
require("./main.js");
`;

export async function buildPage(): Promise<string> {
  const scripts = await bundleScripts();
  const policy = [
    "default-src 'none'",
    `script-src ${[LOADER, ...scripts.values()].map(allowed).join(" ")}`,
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
${Array.from(scripts, packed).join("\n")}
<script type="module">${LOADER}</script>
</body>
</html>
`;
}

function allowed(script: string): string {
  return `'sha256-${createHash("sha256").update(script).digest("base64")}'`;
}

function packed([id, script]: [string, string]): string {
  return `<script id="${id}" type="application/gzip">${
    gzipSync(script, { level: 9 }).toString("base64")
  }</script>`;
}

/** Two scripts, by id: what the first screen needs, and the rest, which is twice as much to compile. */
async function bundleScripts(): Promise<Map<string, string>> {
  const draft = Deno.makeTempDirSync({ prefix: "maestro-page-" });
  try {
    const flags = ["--platform", "browser", "--code-splitting", "--minify", "--outdir", draft];
    await runDeno(["bundle", ...flags, join(APP, "main.tsx")], undefined, { NODE_ENV: "production" });
    await using build = await rolldown({ input: join(draft, "main.js"), preserveEntrySignatures: false });
    const { output } = await build.generate({
      format: "cjs",
      minify: true,
      codeSplitting: { groups: [{ name: "main", tags: ["$initial"] }] },
    });
    const [first, ...rest] = output.flatMap((file) =>
      file.type === "chunk" ? `"./${file.fileName}":(function(exports,require){${file.code}\n})` : []
    );
    return new Map([["packed", `defineModules({${first}})`], ["later", `defineModules({${rest.join()}})`]]);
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
