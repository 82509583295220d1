// The `conventions` and `forge` sections of the config.
import { CONFIG_FILE, isValues, MaestroError, own, toText, type Values } from "../../../engine/pack.ts";

/** Empty if it is not set. */
export function textSetting(config: Values, section: "conventions" | "forge", key: string): string {
  const values = own(config, section);
  return isValues(values) ? toText(own(values, key)).trim() : "";
}

export function badSetting(name: string, fault: string, advice: string): MaestroError {
  return new MaestroError("setup", `${name} in ${CONFIG_FILE} ${fault}`, advice);
}
