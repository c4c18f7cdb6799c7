import { defineConfig } from "tsdown";

// The output is flat: `distFile` finds one entry from another by name.
export default defineConfig({
  entry: ["src/entries/*.ts"],
  platform: "node",
  target: "node20",
  fixedExtension: false,
  dts: true,
  logLevel: "warn",
});
