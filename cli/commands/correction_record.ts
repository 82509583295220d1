import { MaestroError } from "../../engine/workflow/errors.ts";
import { redactText } from "../../engine/run/redact.ts";
import { awaiting, readRequest, recordCorrection } from "../../engine/builtins/sdlc/design/corrections.ts";
import { renderDesign } from "../../engine/builtins/sdlc/design/effective.ts";
import { designedRepos } from "../../engine/builtins/sdlc/design/layout.ts";
import { Feature } from "../../engine/builtins/sdlc/feature.ts";
import type { Call } from "../command.ts";

export async function correctionRecord(call: Call): Promise<void> {
  const driver = await call.driver();
  const { slug, status, text } = await driver.read((run) => ({
    slug: String(run.state.inputs.slug),
    status: run.state.run.status,
    text: redactText(run, call.text("text")!),
  }));
  const feature = new Feature(driver.project.files, slug);
  if (status !== "running") {
    throw new MaestroError(
      "transition",
      `Run "${driver.slug}" has ended, so nothing would act on a correction`,
    );
  }
  if (!designedRepos(feature).length) {
    throw new MaestroError(
      "transition",
      `Run "${slug}" has no design to correct yet`,
      "Give feedback at its next gate",
    );
  }
  const scope = call.text("scope")!;
  if (call.has("repo") && scope !== "repository") {
    throw new MaestroError("usage", "--repo goes only with --scope repository");
  }
  const correction = recordCorrection(
    feature,
    readRequest(feature, { scope, repos: call.texts("repo"), text }),
    Date.now(),
  );
  renderDesign(feature);
  call.print({ id: correction.id, overrides: awaiting(feature, correction) });
}
