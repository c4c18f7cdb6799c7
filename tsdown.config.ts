import { execFileSync } from "node:child_process";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { defineConfig, Rolldown, type UserConfig } from "tsdown";

const STYLES = "src/ui/page/styles";
const read = (path: string) => readFileSync(path, "utf8");

const FOR_NODE: UserConfig = {
  platform: "node",
  target: "node20",
  fixedExtension: true,
  dts: false,
  logLevel: "warn",
  checks: { pluginTimings: false },
};

/** TypeScript 7 has no API that the plugin knows, so its program writes them. `npm run typecheck` does the checking. */
const DECLARATIONS = { emitDtsOnly: true, tsgo: { path: resolve("node_modules/.bin/tsc") } };

/** Each is built by itself: a chunk is slow to load, and Temporal refuses one that imports anything of Node's. */
const MODULES = ["fleet-workflow", "pi-extension", "visit-page"];

/** These are CommonJS, with which Node starts a fifth sooner. */
const COMMANDS = ["pawl", "hook"];

// The output is flat: `distFile` finds one entry from another by name.
export default defineConfig(({ dts }) => [
  // Nearly all of pawl. It is CommonJS because only that can be loaded from bytecode: see `loadBundle`.
  {
    ...FOR_NODE,
    entry: { cli: "src/cli/main.ts", hooks: "src/hooks/serve.ts", library: "src/entries/index.ts" },
    format: "cjs",
    // The CommonJS build of jsonc-parser cannot be bundled.
    inputOptions: { resolve: { mainFields: ["module", "main"] } },
    outputOptions: { dynamicImportInCjs: false, comments: false },
    plugins: [licences(), libraryModule(), codeCaches()],
  },
  ...MODULES.map((name) => ({ ...FOR_NODE, entry: `src/entries/${name}.ts` })),
  ...COMMANDS.map((name) => ({
    ...FOR_NODE,
    entry: `src/entries/${name}.ts`,
    format: "cjs" as const,
    outExtensions: () => ({ js: ".js" }),
  })),
  { ...FOR_NODE, entry: "src/entries/watchdog.ts", format: "cjs" },
  ...(dts === false ? [] : [{ ...FOR_NODE, entry: "src/entries/index.ts", dts: DECLARATIONS }]),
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

/** The library is imported as an ES module, from a folder whose `.js` files are CommonJS. */
function libraryModule(): Rolldown.Plugin {
  return {
    name: "library-module",
    generateBundle(_, bundle) {
      const { exports } = bundle["library.cjs"] as Rolldown.OutputChunk;
      const source = `export { ${exports.join(", ")} } from "./library.cjs";\n`;
      this.emitFile({ type: "asset", fileName: "index.mjs", source });
      // Programs that import the library by its path know it under this name.
      this.emitFile({ type: "asset", fileName: "index.js", source: 'module.exports = require("./library.cjs");\n' });
      this.emitFile({ type: "asset", fileName: "package.json", source: '{ "type": "commonjs" }\n' });
    },
  };
}

/** In a Node of its own, since a cache holds only under the V8 flags that it was made with. */
function codeCaches(): Rolldown.Plugin {
  return {
    name: "code-caches",
    async writeBundle({ dir = "" }, bundle) {
      // A library that is loaded only on demand is not worth the room.
      const paths = Object.values(bundle)
        .filter((file) => file.type === "chunk" && !file.facadeModuleId?.includes("/node_modules/"))
        .map(({ fileName }) => join(dir, fileName));
      const { output } = await Rolldown.build({ input: "src/system/load-bundle.ts", platform: "node", write: false });
      const input = `${output[0].code}\nwriteCodeCaches(${JSON.stringify(paths)});`;
      execFileSync(process.execPath, ["--input-type=module"], { input, env: {} });
    },
  };
}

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
        // Only the routes of jira.js are bundled, and they need none of its dependencies.
        for (const dependency of name === "jira.js" ? [] : Object.keys(dependencies))
          folders.add(folderOf(dependency, folder));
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
