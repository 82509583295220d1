import type { Builtins } from "../simulation/builtins.ts";
import { callBuiltin, runChecks } from "./call.ts";
import { BUILTINS } from "./catalog.ts";

/** The real built-ins, as a simulation takes them. */
export const SIMULATED_BUILTINS: Builtins = { specs: BUILTINS, call: callBuiltin, check: runChecks };
