import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { PawlError } from "../core/errors.ts";
import { readIfPresent, writeDurably } from "../ledger/disk.ts";
import type { Environment } from "../process/supervisor-types.ts";
import { commitAt, gitOf } from "../workspace/repository.ts";
import { addWorktree, copyIgnored, findWorktree, worktreeHome } from "../workspace/worktrees.ts";
import { digest } from "./pins.ts";
import { type Places, placesOf } from "./places.ts";

/** In the checkout's store, where the plan went. In the worktree's, that pawl made it. */
export const pointerOf = ({ store }: Places): string => join(store, "worktree");

/** A plan that was sent to a worktree is found there, with its ledger, for as long as that exists. */
export function followPointer(places: Places): Places {
  const path = readIfPresent(pointerOf(places));
  const worktree = path && findWorktree(places.repository, path);
  return worktree ? placesOf(worktree, places.planPath) : places;
}

export const worktreeOf = (places: Places): string | undefined =>
  readIfPresent(pointerOf(places)) === places.root ? places.root : undefined;

/** Makes a worktree at HEAD for the whole plan. The plan and the settings go along as they are, committed or not. */
export async function sendAway(places: Places, env: Environment, copy: readonly string[]): Promise<Places> {
  const { repository, root, slug, planPath } = places;
  if (existsSync(places.ledger)) {
    const message = `${planPath} has already run in this checkout, and its work is here.`;
    throw new PawlError("usage", message, "Go on without --worktree.");
  }
  if (planPath.startsWith("../")) {
    throw new PawlError("usage", "--worktree needs a plan that is inside the repository.", "Copy the plan into it.");
  }
  if (!(await commitAt(gitOf(repository, env), "HEAD"))) {
    throw new PawlError("usage", "--worktree needs a commit to start from.", "Commit something first.");
  }
  const worktree = await addWorktree(repository, env, join(worktreeHome(repository, env), slug), ["--detach", "HEAD"]);
  const away = placesOf(worktree, planPath);
  for (const file of ["plan", "settings", "scratchpad"] as const) {
    if (existsSync(places[file])) writeDurably(away[file], readFileSync(places[file]));
  }
  await copyIgnored(root, away.root, copy, env);
  const sent = [places.plan, places.settings].map((path) => [path, digestOf(path)]);
  writeDurably(sentOf(away), JSON.stringify(sent));
  pointTo(places, away);
  return away;
}

/** From now on the commands find, from the checkout, a plan that runs in a worktree. */
export function pointTo(home: Places, away: Places): void {
  for (const each of [away, home]) writeDurably(pointerOf(each), away.root);
}

const sentOf = ({ store }: Places) => join(store, "sent.json");
const digestOf = (path: string) => digest(readIfPresent(path) ?? "");

/** The checkout's plan and settings, if they have been edited since they were copied to the worktree. */
export function editedAtHome(away: Places): string[] {
  const sent: [string, string][] = worktreeOf(away) ? JSON.parse(readIfPresent(sentOf(away)) ?? "[]") : [];
  const there = [away.plan, away.settings].map(digestOf);
  return sent.flatMap(([path, was], at) => ([was, there[at]].includes(digestOf(path)) ? [] : path));
}
