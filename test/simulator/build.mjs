// Bundles the real runner with the simulated parts in place of the disk, git, the clock and processes.
import { readFileSync } from "node:fs";
import { dirname, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { Rolldown } from "tsdown";

const here = (path) => fileURLToPath(new URL(path, import.meta.url));

const STAND_INS = [
  [/^node:fs$/, "disk.ts"],
  [/workspace\/(git-workspace|repository|worktrees|refs|snapshot|store|submodules|unversioned)\.ts$/, "workspace.ts"],
  [/workspace\/(git|objects|read-only|line-counts)\.ts$/, "git.ts"],
  [/forge\/connect\.ts$/, "forge.ts"],
  [/system\/(lock|supervisor|keep-awake|holder|process-table)\.ts$/, "processes.ts"],
  [/system\/sleep\.ts$/, "clock.ts"],
  [/(ledger\/entry|settings\/read|guard\/test-cases|plan\/pipeline)\.ts$/, "remembered.ts"],
];

/** Each bug takes effect only while `globalThis.plantedBug` is its name, so that one bundle serves them all. */
function plant(source, [name, { file, text, by }]) {
  const isPlanted = `globalThis.plantedBug === ${JSON.stringify(name)}`;
  // A second match would let the bug land in code that no life reaches.
  const matches = source.split(text).length - 1;
  if (matches !== 1) throw new Error(`Update test/simulator/bugs.ts: ${file} has ${text} ${matches} times`);
  return source.replace(text, (sound) =>
    sound.endsWith(";") ? `if (${isPlanted}) { ${by} } else { ${sound} }` : `(${isPlanted} ? (${by}) : (${sound}))`,
  );
}

/** Gives the path of a module that exports `live`, with `bugs` planted in the source. */
export async function buildSimulator(file, bugs = {}) {
  const standIns = {
    name: "stand-ins",
    resolveId(source, importer) {
      if (!importer?.startsWith(here("../../src"))) return undefined;
      const target = source.startsWith(".") ? resolve(dirname(importer), source) : source;
      const [, name] = STAND_INS.find(([pattern]) => pattern.test(target)) ?? [];
      return name && here(name);
    },
    load(id) {
      const its = Object.entries(bugs).filter(([, bug]) => id === here(`../../src/${bug.file}`));
      return its.length > 0 ? its.reduce(plant, readFileSync(id, "utf8")) : undefined;
    },
  };
  await Rolldown.build({
    input: here("life.ts"),
    platform: "node",
    external: /^(?!\.|\/|node:fs$)/,
    plugins: [standIns],
    // What the simulated runs never reach may import things that the stand-ins lack.
    shimMissingExports: true,
    output: { file, codeSplitting: false },
  });
  return file;
}
