// Corrections that a review or a person asks for, which send their documents back to be revised.
import { type Builtin, describeError, type Json, MaestroError, type Values } from "../../../engine/pack.ts";
import { asStored, featureOf } from "../feature.ts";
import { reposOf } from "../workspace/repos.ts";
import { awaiting, readRequest, recordCorrection } from "./corrections.ts";
import { designOutlineOf, OUTLINE } from "./layout.ts";

export const validateCorrections: Builtin<
  { slug?: string; corrections: Json[]; required?: boolean },
  Values
> = (args, context) => {
  const feature = featureOf(args, context);
  const listed = args.corrections;
  const complaints = listed.flatMap((value, index) => {
    try {
      readRequest(feature, value);
      return [];
    } catch (error) {
      return [`corrections[${index}]: ${describeError(error)}`];
    }
  });
  if (args.required && !listed.length) {
    complaints.push("corrections is empty: list each as {scope, repos, text}");
  }
  return { outputs: {}, complaints };
};

export const reopenDesign: Builtin<{ corrections: Json[]; guidance?: string }, { reopened: string[] }> = (
  args,
  context,
) => {
  const { run, now } = context;
  if (!run) {
    throw new MaestroError("usage", "Only a workflow reopens a design", 'Use "maestro correction-record"');
  }
  const feature = featureOf({}, context);
  const occasion = {
    guidance: args.guidance && asStored(context, args.guidance),
    reopened_by: run.state.steps[run.step].token,
  };
  const requests = asStored(context, args.corrections).map((value) => readRequest(feature, value));
  const outline = designOutlineOf(feature);
  // A feature that was sized as one repository's may turn out to need others.
  if (
    !outline.hld && reposOf(context.files).length > 1 &&
    requests.some(({ scope }) => scope === "architecture")
  ) {
    feature.write(OUTLINE, { ...outline, small: false, hld: true });
  }
  const recorded = requests.map((request) => recordCorrection(feature, { ...request, ...occasion }, now));
  return {
    outputs: { reopened: [...new Set(recorded.flatMap((correction) => awaiting(feature, correction)))] },
  };
};
