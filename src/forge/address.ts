import { PawlError } from "../core/errors.ts";
import type { ForgeSettings } from "../settings/forge.ts";

export interface ForgeAddress {
  kind: "github" | "gitea" | "gitlab";
  /** The root of the REST API. */
  api: string;
  /** The host that people and git use. */
  host: string;
  repo: string;
}

const KNOWN_HOSTS: Record<string, ForgeAddress["kind"]> = {
  "github.com": "github",
  "ssh.github.com": "github",
  "gitea.com": "gitea",
  "altssh.gitlab.com": "gitlab",
};
const EXAMPLE = "Set it in pawl.yaml, as in: forge: { kind: gitea, url: https://git.example.com, repo: owner/name }";

/** The settings say where the forge is, and the URL of `origin` fills in what they leave out. */
export function forgeAddress(settings: ForgeSettings, origin: string): ForgeAddress {
  const found = readOrigin(origin);
  const url = settings.url ?? found?.root;
  const repo = settings.repo ?? found?.repo;
  if (!url || !repo) throw new PawlError("usage", "The origin remote does not say where the forge is.", EXAMPLE);

  const { host, origin: server, pathname } = new URL(url);
  const root = server + pathname.replace(/\/+$/, "");
  const kind = settings.kind ?? kindAt(host) ?? (settings.url ? "github" : undefined);
  if (!kind) throw new PawlError("usage", `pawl cannot tell what kind of forge ${host} is.`, EXAMPLE);
  if (kind === "gitlab") return gitlabAddress(settings, settings.url ? root : server, found ?? { path: repo });
  if (repo.split("/").length > 2) {
    throw new PawlError("usage", `Only GitLab has subgroups, as in ${repo}.`, "Set `forge.repo` to owner/name.");
  }
  if (kind === "gitea") return { kind, api: `${root.replace(/\/api\/v1$/, "")}/api/v1`, host, repo };
  if (KNOWN_HOSTS[host] === "github") return { kind, api: "https://api.github.com", host: "github.com", repo };
  const site = host.replace(/^api\./, "");
  if (isGheCom(host)) return { kind, api: `https://api.${site}`, host: site, repo };
  return { kind, api: settings.url ? root : `${root}/api/v3`, host: site, repo };
}

function kindAt(host: string): ForgeAddress["kind"] | undefined {
  if (host.startsWith("gitlab.")) return "gitlab";
  return isGheCom(host) ? "github" : KNOWN_HOSTS[host];
}

/** In https://host/a/b/c, `a` may be a group or the path that GitLab is under. It is a group unless a setting says. */
function gitlabAddress(settings: ForgeSettings, given: string, origin: Pick<Origin, "path" | "isHttp">): ForgeAddress {
  const url = new URL(given.replace(/\/api\/v4$/, "").replace("//altssh.gitlab.com", "//gitlab.com"));
  const path = `/${origin.path}`;
  const isInOrigin = !settings.url && origin.isHttp && settings.repo && path.endsWith(`/${settings.repo}`);
  const folder = isInOrigin ? path.slice(0, path.lastIndexOf(`/${settings.repo}`)) : url.pathname.replace(/\/$/, "");
  const repo = settings.repo ?? path.slice(origin.isHttp && path.startsWith(`${folder}/`) ? folder.length + 1 : 1);
  return { kind: "gitlab", api: `${url.origin}${folder}/api/v4`, host: url.host, repo };
}

/** GitHub Enterprise Cloud with data residency. Its API has a host of its own, as github.com's has. */
export const isGheCom = (host: string): boolean => host.endsWith(".ghe.com");

/** Only GitHub's own service asks for writes to be spaced out. */
export const limitsWrites = ({ kind, api }: ForgeAddress): boolean =>
  kind === "github" && new URL(api).hostname.startsWith("api.");

/** `repo` is the last two parts of `path`, and `root` is all that comes before them. */
interface Origin {
  root: string;
  repo: string;
  path: string;
  isHttp?: boolean;
}

function readOrigin(origin: string): Origin | undefined {
  const spelledOut = origin.replace(/^((?:[^/@]+@)?[^/:]+):(?!\/\/)\/?/, "ssh://$1/");
  if (!URL.canParse(spelledOut)) return undefined;
  const url = new URL(spelledOut);
  const [, folder, repo] = /^(.*)\/([\w.-]+\/[\w.-]+?)(?:\.git)?\/*$/.exec(url.pathname) ?? [];
  if (!repo || !url.hostname) return undefined;
  const isHttp = url.protocol.startsWith("http");
  const root = isHttp ? url.origin + folder : `https://${url.hostname}`;
  return { root, repo, path: `${folder}/${repo}`.slice(1), isHttp };
}
