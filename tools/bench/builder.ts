/**
 * Times the builder in Chromium. Each figure is the median of a few loads in a fresh browser context, taken
 * inside the page, up to the frame after the result is drawn.
 *
 * @module
 */
import { chromium, type Page } from "playwright-core";
import { join } from "pathe";
import { initRun } from "../../engine/operations/init.ts";
import { openProject } from "../../cli/project.ts";
import { PACKAGE_WORKFLOWS } from "../../engine/workflow/sources.ts";
import { serveBuilder } from "../../ui/server/serve.ts";
import { REPO } from "../build/paths.ts";
import { buildPage } from "../build_page.ts";
import { DIFF_LINES, LOG_LINES, startReviews } from "./reviews.ts";

const ROUNDS = 5;
const SETTLE_MS = 2500;
const NODES = 300;
const ITEMS = 5000;

const MAP = `inputs: { files: list }
nodes:
  - id: files
    type: map
    over: \${inputs.files}
    concurrency: ${ITEMS}
    steps: [{ id: read, instruction: "Read \${loop.item}" }]
`;

/** A chain with a fork every fifth step and a gate that loops back every tenth. */
function largeWorkflow(): string {
  const to = (n: number): string => n < NODES ? `s${n}` : "end";
  const step = (n: number): string => {
    if (n % 10 === 9) {
      return `type: gate\n    prompt: Go on?\n    options:\n      - { id: go, label: Go, to: ${
        to(n + 1)
      } }\n` +
        `      - { id: again, label: Again, to: ${to(n - 6)} }`;
    }
    const work = `instruction: Do part ${n}.\n    outputs: [skip]\n    `;
    if (n % 5) return `${work}next: ${to(n + 1)}`;
    return `${work}routes:\n      - { when: "\${steps.s${n}.outputs.skip}", to: ${
      to(n + 3)
    } }\n      - { to: ${to(n + 1)} }`;
  };
  return `nodes:\n${Array.from({ length: NODES }, (_, n) => `  - id: s${n}\n    ${step(n)}\n`).join("")}`;
}

/** Milliseconds until `selector` is drawn: from going to `hash`, clicking `click`, typing, or else from navigation. */
function timeUntil(
  page: Page,
  selector: string,
  act: { hash?: string; click?: string; type?: string } = {},
): Promise<number> {
  return page.evaluate(async ({ selector, hash, click, type }) => {
    const start = hash || click || type ? performance.now() : 0;
    if (hash) location.hash = hash;
    if (click) document.querySelector<HTMLElement>(click)!.click();
    if (type) document.execCommand("insertText", false, type);
    do await new Promise(requestAnimationFrame); while (
      !document.querySelector(selector)?.checkVisibility({ opacityProperty: true })
    );
    await new Promise((painted) => setTimeout(painted));
    return performance.now() - start;
  }, { selector, ...act });
}

async function round(page: Page, url: string): Promise<Record<string, number>> {
  await page.goto(url, { waitUntil: "commit" });
  const listed = await timeUntil(page, ".workflows a");
  const linted = await timeUntil(page, ".workflows span.hint");
  const paint = await page.waitForFunction(() =>
    performance.getEntriesByName("first-contentful-paint")[0]?.startTime
  );
  const laidOut = await timeUntil(page, '[data-step="s0"]', { hash: "#/build/.workflows/large.yaml" });
  await page.locator('[data-step="s1"]').click();
  await page.getByRole("textbox", { name: "Instruction" }).click();
  const typed = await timeUntil(page, '[data-step="s1"] .card-mark', { type: "${steps.nowhere.status}" });
  const opened = await timeUntil(page, '[data-step="files"]', { hash: "#/watch/wide" });
  const items = await timeUntil(page, ".items li", { click: ".card-open" });
  const diff = await timeUntil(page, ".line .hljs-keyword", { hash: "#/watch/diff" });
  await page.getByRole("button", { name: "Comment on removed line 3", exact: true }).click();
  const commented = await timeUntil(page, ".decided .typed", { type: "x" });
  await page.getByRole("button", { name: "Delete comment" }).first().click();
  const log = await timeUntil(page, ".sheet .ansi-green", { hash: "#/watch/log" });
  return {
    "first paint": await paint.jsonValue(),
    "the pack listed": listed,
    "the pack linted": linted,
    [`a ${NODES}-node graph laid out`]: laidOut,
    [`an edit in it written and linted`]: typed,
    [`a run with a map of ${ITEMS} items opened`]: opened + items,
    [`a diff of ${DIFF_LINES} lines highlighted`]: diff,
    "a key typed in a comment on it": commented,
    [`a coloured log of ${LOG_LINES} lines opened`]: log,
  };
}

/** @throws {Error} If there is no `chromium` on PATH. */
export async function benchBuilder(): Promise<{ name: string; ms: number }[]> {
  const executablePath = new TextDecoder().decode(
    new Deno.Command("which", { args: ["chromium"] }).outputSync().stdout,
  ).trim();
  if (!executablePath) throw new Error("Cannot time the builder without chromium on PATH");
  await using cleanup = new AsyncDisposableStack();
  const project = openProject(Deno.makeTempDirSync({ prefix: "maestro-bench-" }));
  await project.loadPacks();
  cleanup.defer(() => Deno.removeSync(project.root, { recursive: true }));
  for (const { name, isFile } of Deno.readDirSync(join(REPO, "workflows"))) {
    if (isFile) {
      project.files.write(
        `${PACKAGE_WORKFLOWS}/${name}`,
        Deno.readTextFileSync(join(REPO, "workflows", name)),
      );
    }
  }
  project.files.write("wide.yaml", MAP);
  const files = Array.from({ length: ITEMS }, (_, n) => `src/file-${n}.ts`);
  await initRun(project, { slug: "wide", workflow: "wide.yaml", inputs: { files } });
  await startReviews(project);
  project.files.write(".workflows/large.yaml", largeWorkflow());

  const server = await serveBuilder(project, { page: await buildPage(), port: 0 });
  cleanup.defer(server.close);
  const browser = await chromium.launch({ executablePath });
  cleanup.defer(() => browser.close());
  const rounds: Record<string, number>[] = [];
  while (rounds.length < ROUNDS) {
    await using page = await browser.newPage({ viewport: { width: 1440, height: 860 } });
    // A new context opens a window, whose own start-up would compete with the page.
    await page.waitForTimeout(SETTLE_MS);
    rounds.push(await round(page, server.url));
  }
  return Object.keys(rounds[0]).map((name) => (
    { name: `builder: ${name}`, ms: rounds.map((times) => times[name]).sort((a, b) => a - b)[ROUNDS >> 1] }
  ));
}

if (import.meta.main) console.table(await benchBuilder());
