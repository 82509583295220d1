// What the shared ledger leaves out, and how another clone does without it.
import { deepEqual, equal, match, ok } from "node:assert/strict";
import { namesCredential } from "../../engine/run/credentials.ts";
import { maskingWrites } from "../../engine/run/ledger/masking_files.ts";
import { refused } from "../support/driver.ts";
import { Clone, RUN, started } from "./support.ts";

const exit = (clone, step, fields) =>
  clone.report({ type: "exit", step, exitCode: 0, stdout: JSON.stringify(fields) });

Deno.test("outputs that are neither declared nor cited are not shared, at any depth", async () => {
  using clone = await started(`nodes:
  - { id: a, type: script, run: [x], outputs: [declared], next: m }
  - { id: m, type: map, over: [1], next: p, steps: [{ id: s, type: script, run: [x] }] }
  - { id: p, type: parallel, next: z, join: any, branches: [{ id: b, start: s, steps: &s [{ id: s, type: script, run: [x] }] }, { id: c, start: s, steps: *s }] }
  - { id: z, instruction: "\${steps.a.outputs.cited} \${steps.m.outputs.results.0.cited} \${steps.p.branches.b.outputs.cited}" }`);
  for (const step of ["a", "m[0]/s", "p[b]/s"]) {
    await exit(clone, step, { declared: "kept", cited: step, stray: "STRAY" });
  }
  ok(!clone.shared().includes("STRAY") && clone.shared().includes("kept"));
  equal((await clone.state()).steps.a.outputs.stray, "STRAY");
  using mate = clone.clone();
  match((await mate.next()).prompt, /^a m\[0\]\/s p\[b\]\/s/);
});

Deno.test("secret inputs and outputs reach scripts, and another clone takes them as --input", async () => {
  using clone = await started(
    `inputs: { pin: { type: number, secret: true }, apiKey: {} }
nodes:
  - { id: login, type: script, run: [x], outputs: { session: { type: string, secret: true }, said: string }, next: use }
  - id: use
    type: script
    run: [sh, -c, "echo \${inputs.pin} \${inputs.apiKey} \${steps.login.outputs.session} > used"]`,
    { pin: "48151623", apiKey: "made-up-key" },
  );
  const action = await exit(clone, "login", { session: "made-up-session", said: "Key made-up-key is fine" });
  const views = [["status"], ["status", "--json"], ["runs"], ["log"]].map((args) => clone.text(...args));
  const seen = [
    JSON.stringify(action),
    clone.shared(),
    clone.read(`${RUN}/state.yaml`),
    ...await Promise.all(views),
  ];
  deepEqual(seen.filter((text) => /made-up|48151623/.test(text)), []);

  using mate = clone.clone();
  await refused(mate.next(), /needs pin, apiKey, steps\.login\.outputs\.session[^]*--input 'pin=VALUE'/);
  const { stdout, stderr } = await mate.call(["run", "--slug", "demo"]);
  match(stdout + stderr, /needs pin/);
  const given = ["pin=42424242", "apiKey=other-made-up", "steps.login.outputs.session=made-up-too"];
  await mate.text("run", "--slug", "demo", ...given.flatMap((pair) => ["--input", pair]));
  equal(mate.read("used"), "42424242 other-made-up made-up-too\n");
  ok(!/made-up|42424242/.test(mate.shared()));
  await clone.text("run", "--slug", "demo");
  equal(clone.read("used"), "48151623 made-up-key made-up-session\n");
});

Deno.test("a credential in the environment is masked though nothing cites it, even when shared again", async () => {
  using clone = await started(`nodes:
  - { id: a, type: script, run: [sh, -c, "printenv NPM_TOKEN"], outputs: [stdout], next: b }
  - { id: b, type: gate, prompt: Go?, options: [{ id: go, label: Go, to: end }] }`);
  await clone.call(["run", "--slug", "demo"], { env: { NPM_TOKEN: "made-up-token" } });
  clone.git("clean", "-fdx");
  equal((await clone.next()).step, "b");
  equal((await clone.state()).steps.a.outputs.stdout, "made-up-token");
  ok(clone.shared().includes("env.NPM_TOKEN") && !clone.shared().includes("made-up"));
});

Deno.test("a secret stays masked in a child run, and in the parent that gets it back", async () => {
  using clone = await started(
    `inputs: { word: { secret: true } }
nodes:
  - id: m
    type: map
    over: ["\${inputs.word}!"]
    separate_runs: true
    steps: [{ id: s, instruction: S, outputs: { code: { secret: true } } }]
outputs: { all: "\${steps.m.outputs.results}" }`,
    { word: "madeupword" },
  );
  const { children } = await clone.next({ peek: false });
  await clone.json("complete", "--slug", children[0], "--step", "s", "--output", "code=madeupcode");
  deepEqual((await clone.next({ peek: false })).outputs, { all: [{ code: "madeupcode" }] });
  ok(!clone.shared().includes("madeup"));
});

Deno.test("a step whose route needs a masked value is not served, so its result cannot be lost", async () => {
  using clone = await started(
    `inputs: { mode: { secret: true } }
nodes: [{ id: a, instruction: A, routes: [{ when: "\${inputs.mode} == quick", to: end }, { to: abort }] }]`,
    { mode: "quick" },
  );
  using mate = clone.clone();
  await refused(mate.next(), /needs mode/);
  await refused(mate.complete("a"), /needs mode/);
  await mate.start({ mode: "quick" });
  equal((await mate.complete("a")).action, "done");
});

Deno.test("an input that equals a cited variable stays itself when the variable changes", async () => {
  using clone = new Clone({
    "main.yaml": `inputs: { target: {} }
nodes:
  - { id: hello, type: script, run: [echo, "\${env.STAGE}"], next: ok }
  - { id: ok, type: gate, prompt: "Deploy to \${inputs.target}?", options: [{ id: go, label: Go, to: deploy }] }
  - { id: deploy, type: script, run: [sh, -c, "echo \${inputs.target} > deployed"] }`,
  });
  await clone.call(["run", "main.yaml", "--slug", "demo", "--input", "target=staging"], {
    env: { STAGE: "staging" },
  });
  equal((await clone.next()).prompt, "Deploy to staging?");
  await clone.report({ type: "decide", step: "ok", option: "go" });
  using mate = clone.clone();
  for (const each of [clone, mate]) {
    await each.call(["run", "--slug", "demo"], { env: { STAGE: "production" } });
    equal(each.read("deployed"), "staging\n");
  }
});

Deno.test("names that say credential, and names that only come close", () => {
  const secret = [
    "GITHUB_TOKEN",
    "apiKey",
    "db-password",
    "PGPASSWORD",
    "SECRET_KEY_BASE",
    "STRIPE_KEY",
    "token",
  ];
  const plain = ["MAX_TOKENS", "SSH_AUTH_SOCK", "token_file", "issue_key", "author", "PATH", "passed", "PWD"];
  deepEqual([...secret, ...plain].filter(namesCredential), secret);
});

Deno.test("credentials inside lists, objects and addresses are not shared, and can be given again", async () => {
  using clone = await started(
    `inputs: { db: {}, settings: { type: json } }
nodes:
  - { id: a, type: script, run: [x], outputs: { reply: object, creds: object, auth: object }, next: b }
  - { id: b, instruction: "\${inputs.db} \${steps.a.outputs.reply.users.0.password}" }`,
    { db: "postgres://app:made-up@db/shop", settings: '{"apiKey": "made-up-key", "zone": "plain-zone"}' },
  );
  const reply = { users: [{ name: "plain-name", password: "made-up-word" }] };
  await exit(clone, "a", { reply, creds: { value: "made-up-value" }, auth: { method: "plain-method" } });
  ok(!clone.shared().includes("made-up"));
  for (const kept of ["plain-zone", "plain-name", "plain-method"]) ok(clone.shared().includes(kept), kept);
  using mate = clone.clone();
  await mate.start({ db: "postgres://app:other@db/shop", "steps.a.outputs.reply": JSON.stringify(reply) });
  match((await mate.next()).prompt, /^postgres:\/\/app:other@db\/shop made-up-word/);
});

Deno.test("a secret is masked when it is encoded or in part, and such a value comes back from the whole", async () => {
  const [token, password] = ["Bearer made-up-0123456789", 'made "up"/pass word'];
  using clone = await started(
    `inputs: { token: {}, password: {} }
nodes:
  - { id: a, type: script, run: [x], outputs: { spellings: list }, next: b }
  - { id: b, instruction: "\${steps.a.outputs.spellings}" }`,
    { token, password },
  );
  const encoded = ["", "u:", "me:", "you:"].map((user) => btoa(user + password));
  const spellings = [
    token.split(" ")[1],
    JSON.stringify([password]),
    encodeURIComponent(password),
    ...encoded,
  ];
  await exit(clone, "a", { spellings });
  ok(!/made.{1,3}up/.test(clone.shared()));
  for (const text of encoded) ok(!clone.shared().includes(text.slice(8, 20)), text);
  using mate = clone.clone();
  await refused(mate.next(), /needs token, password,/);
  await mate.start({ token, password });
  for (const each of [clone, mate]) {
    deepEqual(JSON.parse((await each.next()).prompt.split("\n")[0]), spellings);
  }
});

Deno.test("a secret of 100 KB is masked like any other", async () => {
  using clone = await started(`nodes:
  - { id: a, type: script, run: [x], outputs: { bundle: { secret: true }, said: string }, next: b }
  - { id: b, type: gate, prompt: "\${steps.a.outputs.said}", options: [{ id: go, label: Go, to: end }] }`);
  const bundle = "madeup".repeat(17_000);
  const { prompt } = await exit(clone, "a", { bundle, said: `Got ${bundle}` });
  equal(prompt, "Got ${steps.a.outputs.bundle}");
  using mate = clone.clone();
  deepEqual([(await mate.state()).run.cursors, clone.shared().includes("madeup")], [["b"], false]);
});

Deno.test("a secret that a built-in writes as JSON is masked, though an escape is in it or before it", () => {
  let written;
  const files = maskingWrites({ write: (_, text) => written = text }, {
    "inputs.a": "hunter2",
    "inputs.b": 'p"ss',
  });
  files.write(
    ".maestro/runs/job/origin.json",
    JSON.stringify({ words: 'Use\nhunter2 or p"ss', path: "a\\b" }),
  );
  const { words, path } = JSON.parse(written);
  equal(words.replaceAll("\u2060", ""), "Use\n${inputs.a} or ${inputs.b}");
  equal(path, "a\\b");
});
