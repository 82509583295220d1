import { MaestroError } from "../../engine/base/errors.ts";
import { type DiscussAction, interviewBrief as briefOf } from "../../engine/run/questions/interview_brief.ts";
import { waitForMove } from "../../engine/runtime/wait.ts";
import type { Call } from "../../engine/runtime/command.ts";
import { nextOptions } from "../flag_values.ts";

export async function wait(call: Call): Promise<void> {
  const driver = await call.driver();
  call.print(
    await waitForMove(driver, {
      ...nextOptions(call, driver),
      seconds: call.number("timeout"),
      signal: call.signal,
    }),
  );
}

export async function note(call: Call): Promise<void> {
  const driver = await call.driver();
  const text = call.text("text")!;
  if (!text.trim()) throw new MaestroError("usage", "The note is blank", "Give it with --text");
  await driver.send({ type: "note", text, step: call.text("step") });
  call.print({ ok: true, notes: await driver.read((run) => run.state.notes.length) });
}

export async function interviewBrief(call: Call): Promise<void> {
  const mode = (call.text("mode") ?? "subagent") as DiscussAction["mode"];
  const brief = await (await call.driver()).read((run) =>
    briefOf(run, call.text("step")!, call.text("section")!, mode)
  );
  // The keys are the protocol's.
  const side_chat = { claude_or_cursor: `/${brief.side_chat}`, codex: `$${brief.side_chat}` };
  call.print({ ...brief, side_chat });
}
