import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import type { PlanTask } from "../../core/plan.ts";
import { appFolders } from "../phoenix/project.ts";
import { SPECIALISTS } from "../phoenix/specialists.ts";
import { mentions, proseOf } from "./keywords.ts";
import type { Route, RouteRow, RouteSetting } from "./route-types.ts";

const BUILT_IN: readonly RouteRow[] = SPECIALISTS.map((row) => ({ ...row, verify: [], testsAtOnce: true }));

/** The specialist for a task: by tag, else by keyword. Among several, security comes first. */
export function routeTask(
  task: PlanTask,
  { root, routes }: { root: string; routes: Record<string, RouteSetting> },
): Route | undefined {
  const find = (table: RouteRow[]) =>
    byTag(table, task.tags) ?? (task.tags.some(isNamed("direct")) ? undefined : byKeyword(table, task));
  // The disk is searched for Mix projects only if that could matter.
  const usesBuiltIn = find(routingTable(BUILT_IN, routes)) !== undefined && isElixirWork(task, root);
  const row = find(routingTable(usesBuiltIn ? BUILT_IN : [], routes));
  if (!row) return undefined;
  const { tags: _tags, keywords: _keywords, ...route } = row;
  return { ...route, brief: ownDefinition(root, route.name) || route.brief };
}

/** Where Mix is only a part of the repository, a "component" may well be React's, so it takes a file or a tag. */
function isElixirWork({ files, tags }: PlanTask, root: string): boolean {
  const apps = appFolders(root);
  if (apps.includes(".")) return true;
  return apps.some((app) => (files.length > 0 ? files.some((path) => path.startsWith(`${app}/`)) : tags.length > 0));
}

/** In order of priority: security, the user's own routes, the other built-in ones. */
function routingTable(builtIn: readonly RouteRow[], settings: Record<string, RouteSetting>): RouteRow[] {
  const standard = builtIn.map((row) => ({ ...row }));
  const own: RouteRow[] = [];
  for (const [name, setting] of Object.entries(settings)) {
    const given = Object.fromEntries(Object.entries(setting).filter(([, value]) => value !== undefined));
    const overridden = standard.find((row) => answersTo(row, name));
    if (overridden) Object.assign(overridden, given);
    else own.push({ name, tags: [name], keywords: [], brief: "", checklist: [], verify: [], ...given });
  }
  return [...own, ...standard].sort((one, other) => Number(isSecurity(other)) - Number(isSecurity(one)));
}

const byTag = (table: RouteRow[], tags: string[]) => table.find((row) => tags.some((tag) => answersTo(row, tag)));

/** The title says what a task is about, so the body decides only for security, or when the title is silent. */
function byKeyword(table: RouteRow[], { title, body }: PlanTask): RouteRow | undefined {
  const prose = proseOf(body);
  return (
    table.find((row) => mentions(isSecurity(row) ? `${title}\n${prose}` : title, row.keywords)) ??
    table.find((row) => mentions(prose, row.keywords))
  );
}

function ownDefinition(root: string, name: string): string | undefined {
  const path = join(root, ".claude", "agents", `${name}.md`);
  if (!existsSync(path)) return undefined;
  return readFileSync(path, "utf8")
    .replaceAll("\r\n", "\n")
    .trim()
    .replace(/^---[ \t]*\n(?:.*\n)*?---[ \t]*(?:\n|$)/, "")
    .trim();
}

const isNamed = (name: string) => (other: string) => name.toLowerCase() === other.toLowerCase();
const answersTo = (row: RouteRow, name: string) => [row.name, ...row.tags].some(isNamed(name));
const isSecurity = (row: RouteRow) => answersTo(row, "security") || answersTo(row, "security-analyzer");
