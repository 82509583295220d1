import { MaestroError } from "../../engine/base/errors.ts";
import type { Call } from "../../engine/runtime/command.ts";

export async function note(call: Call): Promise<void> {
  const driver = await call.driver();
  const text = call.text("text")!;
  if (!text.trim()) throw new MaestroError("usage", "The note is blank", "Give it with --text");
  await driver.send({ type: "note", text, step: call.text("step") });
  call.print({ ok: true, notes: await driver.read((run) => run.state.notes.length) });
}
