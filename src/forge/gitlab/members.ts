import { PawlError } from "../../core/errors.ts";
import { unless } from "../http.ts";
import type { Client } from "./client.ts";

/** The lowest role that may push. */
const DEVELOPER = 30;

export type Members = ReturnType<typeof membersOf>;

export function membersOf({ rest, repo }: Client) {
  /** A role may come from the project, from a group above it, or from a group that was invited. */
  async function mayPush(id: number): Promise<boolean> {
    const member = await rest.ProjectMembers.show(repo, id, { includeInherited: true }).catch(unless(404));
    return member !== undefined && member.access_level >= DEVELOPER;
  }

  const trusted = new Map<string, boolean>();
  let own: string | undefined;
  async function trusts(username: string): Promise<boolean> {
    own ??= (await rest.Users.showCurrentUser()).username;
    // With no name, GitLab would list every user.
    if (username === own || username === "") return username === own;
    if (!trusted.has(username)) {
      const [user] = await rest.Users.all({ username });
      trusted.set(username, user !== undefined && (await mayPush(user.id)));
    }
    return trusted.get(username) === true;
  }

  async function checkAccess(): Promise<undefined> {
    if (!(await rest.Projects.show(repo).catch(unless(404)))) {
      const fix = "Check `forge` in pawl.yaml. If GitLab is under a path, set `url` to its root, with that path.";
      throw new PawlError("waiting", `GitLab shows this token no project ${repo}.`, fix);
    }
    const { id, username, is_admin } = await rest.Users.showCurrentUser();
    if (!is_admin && !(await mayPush(id))) {
      throw new PawlError("waiting", `${username} may not push to ${repo}.`, "Give it the role Developer or higher.");
    }
    // An OAuth token cannot look itself up, and a fine-grained one has no such scopes.
    const { scopes = [] } = (await rest.PersonalAccessTokens.show().catch(unless(400, 401, 403, 404))) ?? {};
    if (scopes.includes("read_api") && !scopes.includes("api")) {
      throw new PawlError("waiting", "The token may only read from GitLab's API.", "Use one with the scope `api`.");
    }
  }

  return { trusts, checkAccess };
}

/** The account of a project's or a group's token is marked as GitHub marks its own, so that it is no person. */
export const authorOf = ({ username }: { username: string }): string =>
  /^(project|group)_\d+_bot/.test(username) ? `${username}[bot]` : username;
