// The sections of the config that this pack reads.
import { CONFIG_FILE, isValues, keySlips, MaestroError, own, type Values } from "../../engine/pack.ts";

const SECTIONS = {
  commands: { "*": ["setup", "test", "contract", "covers", "acceptance"] },
  conventions: ["base", "branch", "commit"],
  forge: ["kind", "remote", "host", "poll_seconds"],
};

/** @throws {MaestroError} If the section, or a key in it, is mistyped. */
export function configSection(config: Values, section: keyof typeof SECTIONS): Values {
  const [slip] = keySlips(config, { [section]: SECTIONS[section] });
  if (slip) throw new MaestroError("setup", `In ${CONFIG_FILE}, ${slip.message}`);
  const values = own(config, section);
  return isValues(values) ? values : {};
}
