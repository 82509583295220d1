/**
 * Makes the builder's page: one HTML file that holds its script, styles and font, and loads nothing else.
 *
 * @module
 */
import { createHash } from "node:crypto";
import { fileURLToPath } from "node:url";
import { gzipSync } from "node:zlib";
import { join } from "pathe";

const APP = fileURLToPath(new URL("../ui/app/", import.meta.url));
const ICON = "<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 32 32'>" +
  "<rect width='32' height='32' rx='8' fill='#5b4bdb'/><path d='M8 23V10l8 9 8-9v13' fill='none' " +
  "stroke='#fff' stroke-width='3' stroke-linecap='round' stroke-linejoin='round'/></svg>";

/** What is drawn while the script starts. */
const MASTHEAD = `<header class="masthead"><div class="row"><span class="logo">${ICON}</span>` +
  `<span class="brand">Maestro</span></div></header>`;

/**
 * The script travels compressed: the page is half the size and quicker to parse, and neither an HTML parser nor
 * the bundler that embeds the page can find anything in it to act on. The policy still checks its hash.
 */
const LOADER = `
const packed = atob(document.getElementById("packed").text);
const bytes = new Uint8Array(packed.length).map((_, index) => packed.charCodeAt(index));
const text = await new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).text();
document.body.append(Object.assign(document.createElement("script"), { type: "module", text }));
`;

export async function buildPage(): Promise<string> {
  const script = await bundleScript();
  const policy = [
    "default-src 'none'",
    `script-src ${allowed(LOADER)} ${allowed(script)}`,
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
<script id="packed" type="application/gzip">${gzipSync(script, { level: 9 }).toString("base64")}</script>
<script type="module">${LOADER}</script>
</body>
</html>
`;
}

function allowed(script: string): string {
  return `'sha256-${createHash("sha256").update(script).digest("base64")}'`;
}

async function bundleScript(): Promise<string> {
  const { success, stdout, stderr } = await new Deno.Command(Deno.execPath(), {
    args: ["bundle", "--quiet", "--platform", "browser", "--minify", "main.tsx"],
    cwd: APP,
    env: { NODE_ENV: "production" },
  }).output();
  if (!success) throw new Error(`Cannot bundle the builder:\n${new TextDecoder().decode(stderr)}`);
  return new TextDecoder().decode(stdout);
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
