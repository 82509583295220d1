import { type DiscussAction, interviewBrief as briefOf } from "../../engine/run/questions/interview_brief.ts";
import type { Call } from "../../engine/runtime/command.ts";

export async function interviewBrief(call: Call): Promise<void> {
  const mode = (call.text("mode") ?? "subagent") as DiscussAction["mode"];
  const brief = await (await call.driver()).read((run) =>
    briefOf(run, call.text("step")!, call.text("section")!, mode)
  );
  // The keys are the protocol's.
  const side_chat = { claude_or_cursor: `/${brief.side_chat}`, codex: `$${brief.side_chat}` };
  call.print({ ...brief, side_chat });
}
