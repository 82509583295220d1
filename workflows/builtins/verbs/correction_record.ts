import { type Call, MaestroError, redactText } from "../../../engine/pack.ts";
import { awaiting, CORRECTIONS, readRequest, receiptName, recordCorrection } from "../design/corrections.ts";
import { renderDesign } from "../design/effective.ts";
import { designedRepos } from "../design/layout.ts";
import { Feature } from "../feature.ts";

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
  const parent = call.text("parent-slug") ?? slug;
  if (parent !== slug) {
    throw new MaestroError(
      "usage",
      `Run "${driver.slug}" belongs to "${slug}", not "${parent}"`,
      "Leave --parent-slug out",
    );
  }
  const scope = call.text("scope")!;
  if (call.has("repo") && scope !== "repository") {
    throw new MaestroError("usage", "--repo goes only with --scope repository");
  }
  const earlier = feature.files.list(feature.path(CORRECTIONS)).length;
  const correction = recordCorrection(
    feature,
    readRequest(feature, { scope, repos: call.texts("repo"), text }),
    Date.now(),
  );
  renderDesign(feature);
  const count = feature.files.list(feature.path(CORRECTIONS)).length;
  call.print({
    ok: true,
    duplicate: count === earlier,
    id: correction.id,
    parent_slug: slug,
    receipt_path: feature.path(receiptName(correction.id)),
    corrections_dir: feature.path(CORRECTIONS),
    corrections_count: count,
    overrides: awaiting(feature, correction),
  });
}
