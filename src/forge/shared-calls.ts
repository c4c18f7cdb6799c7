import type { CiJob } from "../core/forge.ts";
import type { Api } from "./api.ts";
import type { RawStatus } from "./dialect.ts";
import { unless } from "./http.ts";

/** The latest status of each context. */
export async function commitStatuses(api: Api, commit: string): Promise<CiJob[]> {
  const pages = await api.list<{ statuses: RawStatus[] | null }>("GET ~/commits/{commit}/status", { commit });
  return pages
    .flatMap(({ statuses }) => statuses ?? [])
    .map(({ context, description, target_url, status, state = status }) => ({
      name: context,
      detail: description ?? "",
      url: target_url ?? "",
      state: state === "pending" ? state : state === "failure" || state === "error" ? "red" : "green",
    }));
}

export async function hasWritePermission(api: Api, login: string): Promise<boolean> {
  const route = "GET ~/collaborators/{login}/permission";
  const reply = await api.send<{ permission: string }>(route, { login }).catch(unless(404));
  return ["write", "admin", "owner"].includes(reply?.permission ?? "");
}
