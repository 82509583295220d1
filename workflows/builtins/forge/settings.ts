// The `conventions` and `forge` sections of the config.
import { CONFIG_FILE, MaestroError, own, toText, type Values } from "../../../engine/pack.ts";
import { configSection } from "../settings.ts";

/** Empty if it is not set. */
export function textSetting(config: Values, section: "conventions" | "forge", key: string): string {
  return toText(own(configSection(config, section), key)).trim();
}

export function badSetting(name: string, fault: string, advice: string): MaestroError {
  return new MaestroError("setup", `${name} in ${CONFIG_FILE} ${fault}`, advice);
}
