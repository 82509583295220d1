/**
 * Makes the builder's page: one HTML file that holds its script, styles and font, and loads nothing else.
 *
 * @module
 */
import { createHash } from "node:crypto";
import { fileURLToPath } from "node:url";
import { join } from "pathe";

const APP = fileURLToPath(new URL("../ui/app/", import.meta.url));
const ICON = "<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 32 32'>" +
  "<rect width='32' height='32' rx='8' fill='#5b4bdb'/><path d='M8 23V10l8 9 8-9v13' fill='none' " +
  "stroke='#fff' stroke-width='3' stroke-linecap='round' stroke-linejoin='round'/></svg>";

export async function buildPage(): Promise<string> {
  const script = await bundleScript();
  const policy = [
    "default-src 'none'",
    `script-src 'sha256-${createHash("sha256").update(script).digest("base64")}'`,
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
<div id="root"></div>
<noscript>The Maestro builder needs JavaScript.</noscript>
<script type="module">${script}</script>
</body>
</html>
`;
}

async function bundleScript(): Promise<string> {
  const { success, stdout, stderr } = await new Deno.Command(Deno.execPath(), {
    args: ["bundle", "--quiet", "--platform", "browser", "--minify", "main.tsx"],
    cwd: APP,
    env: { NODE_ENV: "production" },
  }).output();
  if (!success) throw new Error(`Cannot bundle the builder:\n${new TextDecoder().decode(stderr)}`);
  return new TextDecoder().decode(stdout)
    // An HTML parser acts on these two sequences even inside a script.
    .replace(/<(?=\/script|!--)/gi, "\\x3c")
    // `deno bundle` patches code around this name even inside the string that embeds the page, breaking its hash.
    .replaceAll(".__esModule", ".\\u005f_esModule");
}

function styles(): string {
  const packaged = (specifier: string): Uint8Array =>
    Deno.readFileSync(new URL(import.meta.resolve(specifier)));
  const font = packaged("@fontsource-variable/inter/files/inter-latin-wght-normal.woff2").toBase64();
  const sheets = Array.from(Deno.readDirSync(join(APP, "styles")), ({ name }) => name).sort();
  return [
    `@font-face{font-family:Inter;font-weight:100 900;src:url(data:font/woff2;base64,${font})}`,
    new TextDecoder().decode(packaged("@xyflow/react/base.css")),
    ...sheets.map((name) => Deno.readTextFileSync(join(APP, "styles", name))),
  ].join("\n");
}
