import { deepEqual, equal, match } from "node:assert/strict";
import { commandLine } from "../../engine/run/tasks/launch.ts";
import { MAESTRO } from "../support/cli.ts";
import { findProgram, testNeeding } from "../support/needs.ts";
import { projectWith, script, stateOf, until } from "./support.ts";

const [DOWN, ENTER, ESCAPE, CTRL_C] = ["\x1b[B", "\r", "\x1b", "\x03"];
const RUN = ["run", "flow.json", "--slug", "job"];
const GATE = {
  id: "approve",
  type: "gate",
  prompt: "Ship it?",
  confirm: "direct",
  options: [{ id: "yes", label: "Publish", to: "after" }, {
    id: "no",
    label: "Revise",
    to: "after",
    input: "feedback",
  }],
};
const test = (name, fn) =>
  testNeeding("util-linux's script", Deno.build.os === "linux" && findProgram("script"), name, fn);

/** Runs Maestro on a pseudo-terminal, typing each set of keys once its cue has appeared. */
async function atTerminal(project, args, ...dialogue) {
  const child = new Deno.Command("script", {
    args: ["-qec", `stty cols 100 rows 40; exec ${commandLine([...MAESTRO, ...args])}`, "/dev/null"],
    cwd: project.root,
    env: { TERM: "xterm", NO_COLOR: "1", SHELL: "/bin/sh" },
    stdin: "piped",
    stdout: "piped",
    signal: AbortSignal.timeout(90_000),
  }).spawn();
  let screen = "";
  const shown = child.stdout.pipeThrough(new TextDecoderStream())
    .pipeTo(new WritableStream({ write: (text) => void (screen += text) }));
  const keyboard = child.stdin.getWriter();
  for (const [cue, keys] of dialogue) {
    await until(() => screen.includes(cue));
    await keyboard.write(new TextEncoder().encode(typeof keys === "string" ? keys : await keys()));
  }
  const [{ code }] = await Promise.all([child.status, shown]);
  await keyboard.close();
  return { code, screen };
}

test("a person at the terminal decides a gate and answers an interview", async () => {
  const sections = [{ id: "scope", title: "Scope", proposal: "Only the API" }];
  using project = projectWith([GATE, {
    id: "after",
    type: "interview",
    artifact: "decisions.json",
    sections,
  }]);
  const { code } = await atTerminal(
    project,
    RUN,
    ["Revise", DOWN + DOWN + ENTER],
    ["Your feedback", ENTER],
    ["Type something", `plus résumé${ENTER}`],
    ["Accept the proposal", DOWN + ENTER],
  );
  equal(code, 0);
  const [{ option, input, via }] = stateOf(project).gates;
  deepEqual([option, input, via], ["no", "plus résumé", "tty"]);
  equal(JSON.parse(project.read("decisions.json")).decisions[0].answer, "Only the API");
});

test("Enter alone, Esc and Ctrl-C decide nothing", async () => {
  using project = projectWith([GATE, script("after", "true")]);
  for (const keys of [ENTER, DOWN + ESCAPE, DOWN + CTRL_C]) {
    equal((await atTerminal(project, RUN, ["Revise", keys])).code, 5);
  }
  deepEqual(stateOf(project).gates, []);
});

test("answer takes a decision only at a terminal, and starts no work", async () => {
  using project = projectWith([GATE, { id: "after", instruction: "Publish" }]);
  await project.call(RUN);
  const piped = await project.call(["answer"], { stdin: DOWN + ENTER });
  equal(piped.code, 2);
  match(piped.stderr, /needs a person at a terminal/);
  equal((await atTerminal(project, ["answer"], ["Revise", DOWN + ENTER])).code, 0);
  equal(stateOf(project).gates[0].via, "tty");
  equal((await project.json("next")).action, "run_agent");
});

test("a choice that waits for its text can be changed", async () => {
  using project = projectWith([{ ...GATE, confirm: undefined }, { id: "after", instruction: "Publish" }]);
  await project.call(RUN);
  await project.json("gate-record", "--step", "approve", "--option", "no");
  await atTerminal(project, ["answer"], ["Choose another", DOWN + DOWN + ENTER], ["Publish", DOWN + ENTER]);
  deepEqual(stateOf(project).gates.map(({ option, via }) => [option, via]), [["yes", "tty"]]);
});

test("answer says so when someone else was first", async () => {
  using project = projectWith([{ ...GATE, confirm: undefined }, { id: "after", instruction: "Publish" }]);
  await project.call(RUN);
  const first = async () => {
    await project.json("gate-record", "--step", "approve", "--option", "no", "--input", "Shorter");
    return DOWN + ENTER;
  };
  const { code, screen } = await atTerminal(project, ["answer"], ["Revise", first]);
  deepEqual([code, screen.includes("Recorded.")], [4, false]);
  match(screen, /already answered: "no"/);
});

test("a terminal shows what is running, and Ctrl-C stops it", async () => {
  using project = projectWith([script("quick", "true", { next: "slow" }), script("slow", "sleep 600")]);
  const { code, screen } = await atTerminal(project, RUN, [" slow (", CTRL_C]);
  equal(code, 130);
  match(screen, /✓ quick.*Go on with: maestro run --slug job/s);
});
