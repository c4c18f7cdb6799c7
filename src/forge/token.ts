import { execFile } from "node:child_process";
import { promisify } from "node:util";
import { PawlError } from "../core/errors.ts";
import { withoutForgeToken } from "../system/environment.ts";
import type { Environment } from "../system/supervisor-types.ts";
import { type ForgeAddress, isGheCom } from "./address.ts";
import { isWellFormedToken } from "./http.ts";

type Host = Pick<ForgeAddress, "kind" | "host">;

const GENERAL = ["GH_TOKEN", "GITHUB_TOKEN"];
const ENTERPRISE = ["GH_ENTERPRISE_TOKEN", "GITHUB_ENTERPRISE_TOKEN"];
const GITLAB = ["GITLAB_TOKEN", "GITLAB_ACCESS_TOKEN"];
const MADE_BY_GITHUB = /^\s*(gh[pousr]|github_pat)_/;

/** The service's own program, and how to ask it for the login that it has stored for a host. */
const PROGRAMS: Partial<Record<Host["kind"], [program: string, ...ask: string[]]>> = {
  github: ["gh", "auth", "token", "--hostname"],
  gitlab: ["glab", "config", "get", "token", "--host"],
};

/** A token that is meant for this host comes before one that may be meant for another. */
export async function tokenFor(address: Host, env: Environment): Promise<string> {
  const { kind, host } = address;
  const firstOf = (names: string[]) => names.map((name) => env[name]).find(Boolean);
  const found =
    firstOf(["PAWL_FORGE_TOKEN", ...variablesFor(address, env)]) ||
    (await stored(address, env)) ||
    firstOf(GENERAL.filter((name) => mayBeFor(address, env[name] ?? "", env)));
  const token = (found ?? "").trim();
  if (kind === "gitlab" && MADE_BY_GITHUB.test(token)) {
    throw new PawlError(
      "waiting",
      `The token is GitHub's, and ${host} is GitLab.`,
      "Put GitLab's in PAWL_FORGE_TOKEN.",
    );
  }
  if (isWellFormedToken(token)) return token;
  const cause = token
    ? "The forge token has spaces or other stray characters in it."
    : `There is no token for ${host}.`;
  const [program] = PROGRAMS[kind] ?? [];
  const login = program ? [`Or log in: ${program} auth login --hostname ${host}`] : [];
  throw new PawlError("waiting", cause, "Put a token in PAWL_FORGE_TOKEN.", ...login);
}

/** The variables that are known to be meant for this host. */
function variablesFor({ kind, host }: Host, env: Environment): string[] {
  if (kind === "gitlab") return (homeOfGitlab(env) ?? host) === host ? GITLAB : [];
  if (kind !== "github") return [];
  if (host === "github.com") return GENERAL;
  return [...(isGheCom(host) ? [] : ENTERPRISE), ...(homeOfGeneral(env) === host ? GENERAL : [])];
}

function mayBeFor({ kind }: Host, token: string, env: Environment): boolean {
  // An old token of GitHub's has no mark to tell it by.
  if (kind === "gitlab") return false;
  return !MADE_BY_GITHUB.test(token) || (kind === "github" && homeOfGeneral(env) === undefined);
}

/** The host that GH_TOKEN and GITHUB_TOKEN belong to, if a workflow's runner or gh's setting says. */
function homeOfGeneral({ GITHUB_SERVER_URL = "", GH_HOST }: Environment): string | undefined {
  return GH_HOST?.toLowerCase() || (URL.canParse(GITHUB_SERVER_URL) ? new URL(GITHUB_SERVER_URL).host : undefined);
}

/** glab's setting is a host or a URL. */
const homeOfGitlab = ({ GITLAB_HOST = "" }: Environment): string | undefined =>
  GITLAB_HOST.replace(/^\w+:\/\/|\/.*/g, "").toLowerCase() || undefined;

async function stored({ kind, host }: Host, env: Environment): Promise<string> {
  const [program, ...ask] = PROGRAMS[kind] ?? [];
  if (!program) return "";
  // With the variables set, it would give one of them back.
  const options = { env: { ...withoutForgeToken(env), OAUTH_TOKEN: undefined }, timeout: 30_000 };
  return promisify(execFile)(program, [...ask, host], options).then(
    ({ stdout }) => stdout.trim(),
    () => "",
  );
}
