import { MaestroError } from "../../engine/base/errors.ts";
import { firstQuestion } from "../../engine/runtime/questions.ts";
import type { Call } from "../../engine/runtime/command.ts";
import { EXIT_PARKED } from "../terminal/ending.ts";

export async function answer(call: Call): Promise<number | void> {
  if (!call.interactive) {
    throw new MaestroError(
      "usage",
      '"answer" needs a person at a terminal',
      'Run it yourself in a terminal window, or answer in "maestro ui"',
    );
  }
  const main = await call.driver();
  const { askAtTerminal } = await import("../terminal/ask.ts");
  for (let answered = 0;; answered++) {
    const [driver, question] = await firstQuestion(main) ?? [];
    if (!driver || !question) {
      const onward =
        `If your agent has stopped, tell it to go on. With no agent: maestro run --slug ${main.slug}`;
      return call.print(
        answered ? `Recorded. ${onward}` : `Nothing in "${main.slug}" is waiting for a person.`,
      );
    }
    if (driver !== main) call.print(`In the child run "${driver.slug}":`);
    const report = await askAtTerminal(question);
    if (!report) {
      call.print(`"${question.step}" is still waiting.`);
      return EXIT_PARKED;
    }
    if (await driver.send(report)) continue;
    const message = `"${question.step}" was already answered at another terminal. That answer stands`;
    throw new MaestroError("transition", message);
  }
}
