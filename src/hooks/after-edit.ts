import { existsSync, statSync } from "node:fs";
import { relative } from "node:path";
import type { Check } from "../core/checks.ts";
import { languageOf } from "../profiles/languages.ts";
import { securityChecklist } from "../profiles/phoenix/security-checklist.ts";
import type { HookCall } from "./call.ts";
import { isInside } from "./location.ts";

/** As for the rules that judge the attempt afterwards. */
const LARGEST = 1_000_000;

const isSmallFile = (path: string) => existsSync(path) && statSync(path).isFile() && statSync(path).size <= LARGEST;

/** A formatter that takes no file names would read the whole project after every edit. */
const isFormatter = ({ name, run }: Check) => /format|fmt|prettier/i.test(name) && run.includes("{files}");

/** What the agent should hear about the files it has just written. Each part is loaded only if it applies. */
export async function afterEdit({ writes, context, cwd, root = cwd }: HookCall): Promise<string> {
  const written = new Set(writes.map(({ path }) => path));
  const paths = [...written]
    .filter((path) => isInside(path, root) && isSmallFile(path))
    .map((path) => relative(root, path));
  if (paths.length === 0) return "";
  const formatters = context?.checks.filter(isFormatter) ?? [];
  const rules = context?.rules ?? [];
  const code = paths.filter((path) => rules.some(({ language }) => language === languageOf(path)));
  return [
    ...(formatters.length > 0 ? (await import("./formatting.ts")).unformatted(formatters, paths, root) : []),
    ...(code.length > 0 ? await (await import("./broken-rules.ts")).brokenRules(code, root, rules) : []),
    ...paths.flatMap(checklist),
  ].join("\n");
}

function checklist(path: string): string[] {
  const points = securityChecklist(path);
  return points ? [`pawl: ${path} looks sensitive. Keep to these:`, ...points.map((point) => `- ${point}`)] : [];
}
