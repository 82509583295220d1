import type { AskAction } from "../run/actions.ts";
import { runningLanes } from "../run/flow/lanes.ts";
import { frontierOf } from "../run/serve.ts";
import { Driver } from "./driver.ts";

/** The run's own questions come before those of its child runs. */
export async function firstQuestion(driver: Driver): Promise<[Driver, AskAction] | undefined> {
  const [question] = await driver.questions();
  if (question) return [driver, question];
  const lanes = await driver.read((run) => runningLanes(run, frontierOf(run).parents));
  for (const slug of lanes.flatMap((lane) => lane.run ?? [])) {
    const child = new Driver(driver.project, slug);
    const found = child.exists() && await firstQuestion(child);
    if (found) return found;
  }
}
