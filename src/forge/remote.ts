import { PawlError } from "../core/errors.ts";
import type { Environment } from "../system/supervisor-types.ts";
import type { Git } from "../workspace/git.ts";
import { findObjects, updateRef } from "../workspace/objects.ts";
import { ForgeDown } from "./forge.ts";

/** Full ref names, each with its commit. */
export type Refs = Record<string, string>;

export interface RefUpdate {
  ref: string;
  /** Null deletes the ref. */
  to: string | null;
  /** Compare-and-set: what the ref must hold now, or null for nothing. Without it, only a fast-forward is made. */
  from?: string | null;
}

/** The `origin` remote. A failure to reach it is a `ForgeDown`. */
export interface Remote {
  /** Patterns are those of `git ls-remote`. */
  list(...patterns: string[]): Promise<Refs>;
  /** Brings these refs' commits here, and gives the ones that exist. Branches land in `refs/remotes/origin`. */
  fetch(...refs: string[]): Promise<Refs>;
  /** The same for refs that `list` gave, so that one listing serves a whole step. */
  download(listed: Refs, ...refs: string[]): Promise<Refs>;
  /** All or nothing. Gives git's reason for each ref that was itself refused, so an empty result is success. */
  push(updates: RefUpdate[], how?: { isDryRun?: boolean }): Promise<Record<string, string>>;
}

const DENIED =
  /Authentication failed|could not read (Username|Password)|Permission denied|returned error: 40[134]|not found/i;

/** `transport` is the environment for the commands that reach origin. It holds the token. */
export function openRemote(git: Git, mask: (text: string) => string, transport: Environment = {}): Remote {
  function failure(stderr: string): PawlError {
    const said = mask(stderr);
    if (!DENIED.test(said)) return new ForgeDown(said);
    return new PawlError("waiting", `origin refuses this account: ${said}`, "Give it leave to read and push.");
  }

  async function run(args: string[]): Promise<string> {
    const { code, stdout, stderr } = await git.attempt(args, { env: transport });
    if (code !== 0) throw failure(stderr);
    return stdout.toString();
  }

  async function list(...patterns: string[]): Promise<Refs> {
    const lines = (await run(["ls-remote", "origin", ...patterns])).split("\n").filter(Boolean);
    return Object.fromEntries(lines.map((line) => line.split("\t").reverse()));
  }

  async function download(listed: Refs, ...refs: string[]): Promise<Refs> {
    const found = Object.entries(listed).filter(([ref]) => refs.includes(ref));
    const commits = found.map(([, commit]) => commit);
    const here = await findObjects(git, commits);
    // Objects first and refs after: fetches that write refs fail when they overlap, as an epic's do.
    const missing = commits.filter((_, index) => !here[index]);
    if (missing.length > 0) await run([...FETCH, "origin", ...missing]);
    for (const [ref, commit] of found) {
      if (ref.startsWith("refs/heads/")) await updateRef(git, ref.replace("heads", "remotes/origin"), commit);
    }
    return Object.fromEntries(found);
  }

  return {
    list,
    download,
    fetch: async (...refs) => download(await list(...refs), ...refs),
    async push(updates, { isDryRun } = {}) {
      const leases = updates.flatMap(({ ref, from }) =>
        from === undefined ? [] : `--force-with-lease=${ref}:${from ?? ""}`,
      );
      const specs = updates.map(({ ref, to }) => `${to ?? ""}:${ref}`);
      const flags = [...leases, ...(isDryRun ? ["--dry-run"] : [])];
      const { code, stdout, stderr } = await git.attempt([...PUSH, ...flags, "origin", ...specs], { env: transport });
      if (code === 0) return {};
      const refused = [...stdout.toString().matchAll(/^!\t[^:]*:(\S+)\t(.*)$/gm)].filter(
        ([, , why]) => !why?.includes("remote failure"),
      );
      if (refused.length === 0) throw failure(stderr);
      const culprits = refused.filter(([, , why]) => !why?.includes("atomic push fail"));
      return Object.fromEntries(
        (culprits.length > 0 ? culprits : refused).map(([, ref, why]) => [ref, mask(`${why}\n${stderr}`)]),
      );
    },
  };
}

const FETCH = ["fetch", "--no-tags", "--no-write-fetch-head", "--no-recurse-submodules", "--no-auto-gc"];
const PUSH = ["push", "--atomic", "--porcelain", "--no-follow-tags"];
