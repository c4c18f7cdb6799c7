import { join } from "node:path";
import { userFolders } from "../environment.ts";
import { looksSecret } from "../secrets.ts";
import type { Environment } from "../supervisor-types.ts";

const IN_HOME = [
  ...[".ssh", ".gnupg", ".netrc", ".git-credentials", ".git-credential-cache", ".password-store", ".vault-token"],
  ...[".aws", ".azure", ".kube", ".docker/config.json", ".terraform.d/credentials.tfrc.json"],
  ...[".pypirc", ".gem/credentials", ".cargo/credentials", ".cargo/credentials.toml"],
  ...[".claude/.credentials.json", ".codex/auth.json", ".gemini/oauth_creds.json", ".pi/agent/auth.json"],
  ...[".copilot/config.json", ".qwen/oauth_creds.json"],
];
const IN_CONFIG = ["gh", "hub", "glab-cli", "tea", "git/credentials", "gcloud", "op", "cursor/auth.json"];
const NAMED_BY = [
  ...["SSH_AUTH_SOCK", "GNUPGHOME", "GH_CONFIG_DIR", "AWS_SHARED_CREDENTIALS_FILE"],
  ...["GOOGLE_APPLICATION_CREDENTIALS", "CLOUDSDK_CONFIG"],
];

/** Where credentials are usually kept, and the sockets of the programs that hand them out. */
export function credentialStores(env: Environment): string[] {
  const { home, config, cache, data } = userFolders(env);
  const runtime = env.XDG_RUNTIME_DIR;
  return [
    ...IN_HOME.map((path) => join(home, path)),
    ...IN_CONFIG.map((path) => join(config, path)),
    ...[join(cache, "git/credential"), join(data, "keyrings"), join(data, "opencode/auth.json")],
    ...NAMED_BY.flatMap((name) => env[name] ?? []).filter((path) => path.startsWith("/")),
    // The session bus leads to the desktop's keyring.
    ...(runtime ? ["bus", "keyring", "gnupg"].map((name) => join(runtime, name)) : []),
  ];
}

/** The variables that a confined program does not get. One of `kept` that ends in `*` stands for all that begin so. */
export function withheldVariables(env: Environment, kept: readonly string[]): string[] {
  const isKept = (name: string) =>
    kept.some((each) => (each.endsWith("*") ? name.startsWith(each.slice(0, -1)) : name === each));
  // Without its proxy there is no network, and git refuses to run if one of its numbered settings is missing.
  const isNeeded = (name: string) => /^(https?|all)_proxy$|^GIT_CONFIG_/i.test(name);
  return Object.entries(env).flatMap(([name, value]) =>
    value !== undefined && looksSecret(name, value) && !isKept(name) && !isNeeded(name) ? name : [],
  );
}
