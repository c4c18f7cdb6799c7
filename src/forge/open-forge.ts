import type { ForgeAddress } from "./address.ts";
import { openApi } from "./api.ts";
import type { RawRepository } from "./dialect.ts";
import type { Access, Forge } from "./forge.ts";
import { gitea } from "./gitea.ts";
import { github } from "./github.ts";
import { issuesOn, threadsOn } from "./issues.ts";
import { pullsOn } from "./pulls.ts";
import type { Tracker } from "./tracker.ts";

export async function openForge(address: ForgeAddress, access: Access): Promise<{ forge: Forge; tracker: Tracker }> {
  const { kind, repo } = address;
  if (kind === "gitlab") return (await import("./gitlab/open.ts")).openGitlab(address, access);
  const { token, account, backoffMs, onWrite } = access;
  const api = openApi(address, token, backoffMs, onWrite);
  const dialect = kind === "gitea" ? gitea(api, repo) : github(api, repo, token, account);
  const { checkAccess, jobs, requiredChecks } = dialect;

  const trusted = new Map<string, boolean>();
  let own: string | undefined;
  async function trusts(login: string): Promise<boolean> {
    own ??= await dialect.ownLogin();
    if (!trusted.has(login)) trusted.set(login, login === own || (login !== "" && (await dialect.mayWrite(login))));
    return trusted.get(login) === true;
  }

  return {
    forge: {
      ...{ checkAccess, jobs, requiredChecks },
      ...{ repo, trusts, ...threadsOn(api, dialect, trusts), ...pullsOn(api, dialect, trusts) },
      defaultBranch: async () => (await api.send<RawRepository>("GET ~")).default_branch,
    },
    tracker: { name: repo, ...issuesOn(api, dialect, trusts) },
  };
}
