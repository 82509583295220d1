// Corrections that a review or a person asks for, which send their documents back to be revised.
import { type Builtin, describeError, type Json, MaestroError } from "../../../engine/pack.ts";
import { featureOf } from "../feature.ts";
import { awaiting, readRequest, recordCorrection } from "./corrections.ts";

export const validateCorrections: Builtin = (args, context) => {
  const feature = featureOf(args, context);
  const listed = args.corrections as Json[];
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

export const reopenDesign: Builtin = (args, context) => {
  const { run, now } = context;
  if (!run) {
    throw new MaestroError("usage", "Only a workflow reopens a design", 'Use "maestro correction-record"');
  }
  const feature = featureOf(args, context);
  const occasion = {
    guidance: args.guidance as string | undefined,
    reopened_by: run.state.steps[run.step].token,
  };
  const requests = (args.corrections as Json[]).map((value) => readRequest(feature, value));
  const recorded = requests.map((request) => recordCorrection(feature, { ...request, ...occasion }, now));
  return {
    outputs: { reopened: [...new Set(recorded.flatMap((correction) => awaiting(feature, correction)))] },
  };
};
