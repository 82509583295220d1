// `maestro ui` as a real process, and its page in a real browser.
import { deepEqual } from "node:assert/strict";
import { isDeepStrictEqual } from "node:util";
import { chromium, firefox } from "playwright-core";
import { TestProject } from "../support/cli.ts";
import { findProgram, testNeeding } from "../support/needs.ts";

const CHROMIUM = findProgram("chromium");
const FIREFOX = findProgram("firefox-esr");

const BROWSERS = {
  chromium: { program: CHROMIUM, launch: () => chromium.launch({ executablePath: CHROMIUM }) },
  // This channel drives an unpatched Firefox, over WebDriver BiDi.
  firefox: {
    program: FIREFOX,
    launch: () =>
      firefox.launch({
        channel: "moz-firefox",
        executablePath: FIREFOX,
        firefoxUserPrefs: { "ui.prefersReducedMotion": 1 },
      }),
  },
};

/** A project that is being served. Use with `await using`. */
export function served(files = {}, ...args) {
  const project = new TestProject({ ".maestro/workflows/.keep": "", ...files });
  return attached(project, project.spawn(["ui", "--port", "0", ...args]));
}

/** Takes over a project and the `maestro ui` that was started in it. */
export async function attached(project, child) {
  const reader = child.stdout.getReader();
  const link = new TextDecoder().decode((await reader.read()).value).trim();
  reader.releaseLock();
  if (!link) {
    const [said, { code, signal }] = await Promise.all([new Response(child.stderr).text(), child.status]);
    throw new Error(`maestro ui ended with ${signal ?? code}: ${said}`);
  }
  const { origin, hash } = new URL(link);
  const token = new URLSearchParams(hash.slice(1)).get("token");
  const stop = () => (child.kill(), Promise.all([child.stdin.close(), child.output()]));
  return {
    project,
    link,
    origin,
    token,
    /** Calls the API as the page does, and gives the status with the JSON. */
    async api(path, body = undefined, headers = {}) {
      const response = await fetch(`${origin}/api/${path}`, {
        method: body === undefined ? "GET" : "POST",
        body: JSON.stringify(body),
        headers: { Authorization: `Bearer ${token}`, ...headers },
      });
      return { status: response.status, body: await response.json() };
    },
    /** Stops the server and starts another, which takes its place. */
    async relaunch(port = "0", meanwhile = () => {}) {
      await stop();
      await meanwhile();
      Object.assign(this, await attached(project, project.spawn(["ui", "--port", port])));
    },
    stop,
    async [Symbol.asyncDispose]() {
      await this.stop();
      project[Symbol.dispose]();
    },
  };
}

/** A test of a main job, in each browser. */
export function testBrowsers(name, fn) {
  testPage(name, fn);
  testPage(`${name}, in Firefox`, fn, "firefox");
}

/** A test with a page at laptop size. It fails on any error in the page, and on any request to elsewhere. */
export function testPage(name, fn, kind = "chromium") {
  testNeeding(kind, BROWSERS[kind].program, name, async () => {
    const browser = await BROWSERS[kind].launch();
    try {
      const context = await browser.newContext({
        viewport: { width: 1440, height: 860 },
        reducedMotion: "reduce",
      });
      const page = await context.newPage();
      // No test is about speed, and a busy machine must not fail one.
      context.setDefaultTimeout(120_000);
      const faults = [];
      page.on("pageerror", (error) => faults.push(error.message));
      page.on(
        "console",
        (message) => /Content.Security.Policy/.test(message.text()) && faults.push(message.text()),
      );
      page.on(
        "request",
        (request) =>
          /^(?:file:|data:|blob:|http:\/\/127\.0\.0\.1:)/.test(request.url()) || faults.push(request.url()),
      );
      await fn(page).finally(() => deepEqual(faults, []));
    } finally {
      await browser.close();
    }
  });
}

/** Replaces a file in one act. A page that is watching it could see a plain write half done. */
export function replace(project, path, text) {
  project.write("replacing", text);
  Deno.renameSync(project.path("replacing"), project.path(path));
}

export const card = (page, id) => page.locator(`.card[data-step="${id}"]`);
export const button = (scope, name) => scope.getByRole("button", { name, exact: true });
export const field = (page, name) => page.getByRole("textbox", { name, exact: true });

/** Replaces a field's text key by key. In Firefox, `fill` sets it in a way that React does not hear of. */
export async function type(locator, text) {
  await locator.press("ControlOrMeta+a");
  await locator.pressSequentially(text);
}

/** Waits until a card has a status, and says it in words as well as in colour. */
export function shows(page, id, status, words) {
  return page.locator(`.card[data-step="${id}"][data-status="${status}"]`).getByText(words).waitFor();
}

export async function visit(page, view, subject = "") {
  // Until the page has started, its address holds the token.
  await page.getByRole("navigation", { name: "Views" }).waitFor();
  // Until the page has heard of the change, a locator would find the parts of the view before.
  await page.evaluate((hash) =>
    location.hash !== hash && new Promise((heard) => {
      addEventListener("hashchange", () => heard(), { once: true });
      location.hash = hash;
    }), `#/${view}/${subject}`);
}

/** Drags from a card's handle to the middle of another element, or to a point. */
export async function drag(page, handle, target) {
  // The graph is laid out unseen, and then moved into view.
  await page.locator('.react-flow[style*="opacity: 1"]').waitFor();
  // The last edit may still move the graph, between aiming and pressing or while the line is drawn.
  await untilStill(handle, () => handle.hover());
  await page.mouse.down();
  const moveTo = ({ x, y, width = 0, height = 0 }) =>
    page.mouse.move(x + width / 2, y + height / 2, { steps: 6 });
  await ("x" in target ? moveTo(target) : untilStill(target, moveTo));
  await page.mouse.up();
}

/** Aims at an element again until it is still where it was some frames later. */
async function untilStill(locator, aim) {
  for (
    let box = await locator.boundingBox(), before;
    !isDeepStrictEqual(box, before);
    box = await locator.boundingBox()
  ) {
    await aim(before = box);
    await locator.evaluate(async () => {
      for (let frame = 0; frame < 20; frame++) await new Promise(requestAnimationFrame);
    });
  }
}

/** Saves by keyboard, and gives what was sent once the server has answered. */
export async function save(page) {
  const [response] = await Promise.all([
    page.waitForResponse(/api\/save/),
    page.keyboard.press("ControlOrMeta+s"),
  ]);
  return response.request().postDataJSON();
}

/** Serves `files`, and opens the first of them in Build. */
export async function opened(page, files) {
  const ui = await served(files);
  await page.goto(ui.link);
  await visit(page, "build", Object.keys(files)[0]);
  await page.locator(".card").first().waitFor();
  return ui;
}
