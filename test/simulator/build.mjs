// Bundles the real runner with the simulated parts in place of the disk, git, the clock and processes.
import { readFileSync } from "node:fs";
import { dirname, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { Rolldown } from "tsdown";

const here = (path) => fileURLToPath(new URL(path, import.meta.url));

const STAND_INS = [
  [/^node:fs$/, "disk.ts"],
  [/workspace\/(git-workspace|repository|worktrees)\.ts$/, "git.ts"],
  [/workspace\/(git|objects)\.ts$/, "history.ts"],
  [/system\/(lock|supervisor|keep-awake|holder|process-table)\.ts$/, "processes.ts"],
  [/system\/sleep\.ts$/, "machine.ts"],
];

/** Gives the path of a module that exports `live`. A `bug` is `[file, text, replacement]`, planted in the source. */
export async function buildSimulator(file, bug) {
  const standIns = {
    name: "stand-ins",
    resolveId(source, importer) {
      if (!importer?.startsWith(here("../../src"))) return undefined;
      const target = source.startsWith(".") ? resolve(dirname(importer), source) : source;
      const [, name] = STAND_INS.find(([pattern]) => pattern.test(target)) ?? [];
      return name && here(name);
    },
    load(id) {
      if (!bug || id !== here(`../../src/${bug[0]}`)) return undefined;
      const source = readFileSync(id, "utf8");
      if (!source.includes(bug[1])) throw new Error(`${bug[0]} no longer has: ${bug[1]}`);
      return source.replace(bug[1], bug[2]);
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
