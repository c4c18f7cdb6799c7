import type { Round } from "../../core/issue/view.ts";
import type { Refs } from "../../forge/remote.ts";
import { commitAt } from "../../workspace/repository.ts";
import { contains, headRef } from "./branch.ts";
import type { DeliveryContext } from "./context.ts";

/** How a branch stands at the forge. An open pull request's base outranks `wantedBase`. It changes no file. */
export async function readOrigin(
  { forge, remote, git }: DeliveryContext,
  listed: Refs,
  branch: string,
  wantedBase: string | undefined,
): Promise<Pick<Round, "origin" | "pull" | "holdsClosedPull">> {
  const pull = await forge.pullFrom(branch);
  const open = pull?.state === "open" ? pull : undefined;
  const base = open?.base ?? wantedBase ?? (await forge.defaultBranch());
  const tips = await remote.download(listed, headRef(branch), headRef(base));
  const origin = { branch, base, baseTip: tips[headRef(base)], pushed: tips[headRef(branch)] };
  const tip = origin.pushed ?? (await commitAt(git, headRef(branch)));
  const holdsClosedPull = pull?.state === "closed" && tip !== null && (await contains(git, tip, pull.head));
  return { origin, pull, holdsClosedPull };
}
