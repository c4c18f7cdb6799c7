import { PawlError } from "../core/errors.ts";
import { settingsTextIn } from "../settings/file.ts";
import { readSettings } from "../settings/read.ts";
import { withoutForgeToken } from "../system/environment.ts";
import { throughShells } from "../system/launcher.ts";
import { secretMask } from "../system/secrets.ts";
import type { Environment } from "../system/supervisor-types.ts";
import type { Git } from "../workspace/git.ts";
import { findRepository, gitOf, type Repository } from "../workspace/repository.ts";
import { worktreeHome } from "../workspace/worktrees.ts";
import { type ForgeAddress, forgeAddress } from "./address.ts";
import type { Forge } from "./forge.ts";
import { Refusal } from "./http.ts";
import { withLabelEpics } from "./label-epics.ts";
import { openForge } from "./open-forge.ts";
import { openTracker } from "./open-tracker.ts";
import { openRemote, type Remote } from "./remote.ts";
import { tokenFor } from "./token.ts";
import type { Tracker } from "./tracker.ts";

export interface Connection {
  forge: Forge;
  tracker: Tracker;
  remote: Remote;
  repository: Repository;
  /** The folder that has the user's settings and ignored files. */
  checkout: string;
  /** Where the stories' worktrees go. */
  worktrees: string;
  /** For local work. It has no token. */
  git: Git;
  /** With the token in it, so that a run masks it. A run keeps it from agents and checks. */
  env: Environment;
  /** In milliseconds. */
  timing: { lease: number; poll: number; ci: number };
}

interface Location {
  cwd?: string;
  env?: Environment;
}

/** Finds the checkout, its settings and its forge. It needs no token. */
export async function findForge({ cwd = process.cwd(), env = process.env }: Location = {}) {
  const checkout = await findRepository(cwd, env);
  const settings = readSettings(settingsTextIn(checkout.root));
  const origin = await gitOf(checkout, env).lookUp(["config", "remote.origin.url"]);
  if (origin === null) {
    throw new PawlError("usage", "This repository has no origin remote.", "Add it: git remote add origin URL");
  }
  return { checkout, settings, origin, address: forgeAddress(settings.forge ?? {}, origin) };
}

/** Finds the forge and the token. It sends no request. With `own`, the work is done there and not in the checkout. */
export async function connect(
  options: Location & { own?: Pick<Connection, "repository" | "worktrees">; onWrite?(): void } = {},
): Promise<Connection> {
  const { env: given = process.env, own, onWrite } = options;
  const { checkout, settings, origin, address } = await findForge(options);
  const {
    account = given.PAWL_ACCOUNT || undefined,
    merge,
    lease = 600_000,
    poll = 15_000,
    ci = 3_600_000,
  } = settings.forge ?? {};
  const { repository = checkout, worktrees = worktreeHome(checkout, given) } = own ?? {};
  const git = gitOf(repository, withoutForgeToken(given), throughShells);
  const token = await tokenFor(address, given);
  const env = { ...given, PAWL_FORGE_TOKEN: token };
  const backoffMs = settings.limits?.backoff ?? 2000;
  const { forge, tracker: onForge } = await openForge(address, { token, account, backoffMs, onWrite });
  const tracker = settings.tracker ? await openTracker({ settings: settings.tracker, env, backoffMs }) : onForge;
  const remote = openRemote(git, secretMask(env), transportOf(origin, address, token, given));
  return {
    forge: {
      ...forge,
      defaultBranch: () => forge.defaultBranch().catch((error) => explainMissing(error, address)),
      merge: (number, commit, method = merge) => forge.merge(number, commit, method),
    },
    tracker: withLabelEpics(tracker, remote, git),
    remote,
    ...{ repository, checkout: checkout.root, worktrees, git, env },
    timing: { lease, poll, ci },
  };
}

/** A wrong kind, address or name all come to a 404, and so does a private repository that the token cannot see. */
function explainMissing(error: unknown, { kind, api, repo }: ForgeAddress): never {
  if (!(error instanceof Refusal && error.status === 404)) throw error;
  throw new Refusal(
    404,
    `pawl took ${api} for a forge of the kind ${kind}, and found no repository ${repo} there.`,
    "Check `forge.kind`, `forge.url` and `forge.repo` in pawl.yaml, and that the token may see the repository.",
  );
}

/** Settings for git's own requests. They go in its environment, because other users can read its arguments. */
function transportOf(origin: string, { kind, host }: ForgeAddress, token: string, env: Environment): Environment {
  const config = [
    ["http.lowSpeedLimit", "1"],
    ["http.lowSpeedTime", "60"],
  ];
  if (/^https?:/.test(origin) && URL.canParse(origin) && new URL(origin).host === host) {
    // The empty value drops any header that is set already, as by actions/checkout.
    const key = `http.${origin}.extraHeader`;
    const user = kind === "gitlab" ? "oauth2" : "x-access-token";
    config.push([key, ""], [key, `Authorization: Basic ${btoa(`${user}:${token}`)}`]);
  }
  const first = Number(env.GIT_CONFIG_COUNT ?? 0);
  return Object.fromEntries([
    ["GIT_CONFIG_COUNT", String(first + config.length)],
    ...config.flatMap(([key, value], index) => [
      [`GIT_CONFIG_KEY_${first + index}`, key],
      [`GIT_CONFIG_VALUE_${first + index}`, value],
    ]),
  ]);
}
