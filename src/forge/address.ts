import { PawlError } from "../core/errors.ts";
import type { ForgeSettings } from "../settings/forge.ts";

export interface ForgeAddress {
  kind: "github" | "gitea";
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
  const kind = settings.kind ?? KNOWN_HOSTS[host] ?? (settings.url || isGheCom(host) ? "github" : undefined);
  if (!kind) throw new PawlError("usage", `pawl cannot tell what kind of forge ${host} is.`, EXAMPLE);
  if (kind === "gitea") return { kind, api: `${root.replace(/\/api\/v1$/, "")}/api/v1`, host, repo };
  if (KNOWN_HOSTS[host] === "github") return { kind, api: "https://api.github.com", host: "github.com", repo };
  const site = host.replace(/^api\./, "");
  if (isGheCom(host)) return { kind, api: `https://api.${site}`, host: site, repo };
  return { kind, api: settings.url ? root : `${root}/api/v3`, host: site, repo };
}

/** GitHub Enterprise Cloud with data residency. Its API has a host of its own, as github.com's has. */
export const isGheCom = (host: string): boolean => host.endsWith(".ghe.com");

/** Only GitHub's own service asks for writes to be spaced out. */
export const limitsWrites = ({ kind, api }: ForgeAddress): boolean =>
  kind === "github" && new URL(api).hostname.startsWith("api.");

function readOrigin(origin: string): { root: string; repo: string } | undefined {
  const spelledOut = origin.replace(/^((?:[^/@]+@)?[^/:]+):(?!\/\/)\/?/, "ssh://$1/");
  if (!URL.canParse(spelledOut)) return undefined;
  const url = new URL(spelledOut);
  const [, folder, repo] = /^(.*)\/([\w.-]+\/[\w.-]+?)(?:\.git)?\/*$/.exec(url.pathname) ?? [];
  if (!repo || !url.hostname) return undefined;
  return { root: url.protocol.startsWith("http") ? url.origin + folder : `https://${url.hostname}`, repo };
}
