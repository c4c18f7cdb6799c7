import { existsSync, readdirSync, readFileSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { defineConfig, type Rolldown } from "tsdown";

const WORKFLOW = "src/entries/fleet-workflow.ts";
const STYLES = "src/ui/page/styles";
const read = (path: string) => readFileSync(path, "utf8");

// The output is flat: `distFile` finds one entry from another by name.
export default defineConfig([
  {
    entry: ["src/entries/*.ts", `!${WORKFLOW}`],
    platform: "node",
    target: "node20",
    fixedExtension: false,
    dts: { entry: "src/entries/index.ts" },
    // The CommonJS build of jsonc-parser cannot be bundled.
    inputOptions: { resolve: { mainFields: ["module", "main"] } },
    logLevel: "warn",
    checks: { pluginTimings: false },
    plugins: [licences()],
  },
  // By itself, because Temporal's sandbox refuses a shared chunk that imports anything of Node's.
  { entry: WORKFLOW, platform: "node", target: "node20", fixedExtension: false, dts: false, logLevel: "warn" },
  // What test runners load. Mocha and `node --require` need CommonJS.
  {
    entry: ["src/reporters/*-{reporter,preload}.ts"],
    format: "cjs",
    platform: "node",
    target: "node18",
    dts: false,
    copy: "src/reporters/*.{py,exs,rb,gradle}",
    logLevel: "warn",
  },
  {
    entry: { "ui-page": "src/ui/page/main.tsx" },
    tsconfig: "src/ui/page/tsconfig.json",
    platform: "browser",
    target: "es2023",
    dts: false,
    minify: true,
    logLevel: "warn",
    checks: { pluginTimings: false },
    plugins: [licences(), stylesheet()],
  },
]);

function stylesheet(): Rolldown.Plugin {
  return {
    name: "stylesheet",
    generateBundle() {
      const own = readdirSync(STYLES).map((name) => join(STYLES, name));
      const source = ["node_modules/uplot/dist/uPlot.min.css", ...own.sort()].map(read).join("\n");
      this.emitFile({ type: "asset", fileName: "ui-page.css", source });
    },
  };
}

/** Puts in `licenses/` the notice of each bundled package, and of its dependencies, which it may have bundled itself. */
function licences(): Rolldown.Plugin {
  return {
    name: "licences",
    generateBundle(_, bundle) {
      const modules = Object.values(bundle).flatMap((file) => (file.type === "chunk" ? file.moduleIds : []));
      const folders = new Set(modules.flatMap((id) => /^\/.*\/node_modules\/(@[^/]+\/)?[^/]+/.exec(id)?.[0] ?? []));
      const notices = new Map<string, string>();
      for (const folder of folders) {
        const { name, version, dependencies = {} } = JSON.parse(read(join(folder, "package.json")));
        for (const dependency of Object.keys(dependencies)) folders.add(folderOf(dependency, folder));
        const files = readdirSync(folder).filter((file) => /^(licen[cs]e|copying|notice)/i.test(file));
        if (files.length === 0) this.error(`${name} is bundled, but has no licence file to ship with it.`);
        const text = [`${name} ${version}`, ...files.map((file) => read(join(folder, file)))].join("\n\n");
        notices.set(`licenses/${name.replace("/", "+")}@${version}.txt`, text);
      }
      for (const [fileName, source] of notices) this.emitFile({ type: "asset", fileName, source });
    },
  };
}

/** Where Node finds a package from `folder`. */
function folderOf(name: string, folder: string): string {
  const here = resolve(folder, "node_modules", name);
  if (existsSync(here)) return here;
  if (dirname(folder) === folder) throw new Error(`${name} is not installed.`);
  return folderOf(name, dirname(folder));
}
