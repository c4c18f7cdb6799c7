import { type Settings, settingsSchema } from "./schema.ts";
import { readYaml } from "./yaml.ts";

const REFERENCE = "docs/settings.md lists every setting, and `pawl init --print` shows what is detected.";

/** The settings in the text of `pawl.yaml`, or the defaults when there is none. */
export const readSettings = (text = ""): Settings =>
  readYaml(text, { name: "pawl.yaml", schema: settingsSchema, reference: REFERENCE }).value;
