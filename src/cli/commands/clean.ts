import { findLeftovers, type Leftover } from "../../commands/clean/leftovers.ts";
import { PawlError } from "../../core/errors.ts";
import { size } from "../../report/figures.ts";
import { canAsk, out } from "../terminal.ts";

const removable = (leftovers: Leftover[]) => leftovers.filter((each) => "remove" in each);
const nameOf = ({ owner, what }: Leftover) => `${owner} ${what}`;

export async function clean({ yes, dryRun }: { yes?: boolean; dryRun?: boolean }): Promise<void> {
  const leftovers = await findLeftovers();
  leftovers.forEach((each, index) => {
    if (each.owner !== leftovers[index - 1]?.owner) out.line(["bold", each.owner]);
    if ("why" in each) out.line(["dim", `  keep    ${each.what}: ${each.why}`]);
    else out.line(["yellow", "  remove  "], `${each.what}, ${size(each.bytes)}`);
  });
  const shown = removable(leftovers);
  if (shown.length === 0) return out.line("There is nothing to remove.");
  const total = size(shown.reduce((sum, { bytes }) => sum + bytes, 0));
  out.line(`\nThis frees ${total}, and cannot be undone. The space of the refs is freed at git's next gc.`);
  if (dryRun) return;
  if (!yes && !(canAsk() && (await (await import("../questions.ts")).askToRemove()))) {
    throw new PawlError("waiting", "Nothing was removed.", "To remove it: pawl clean --yes");
  }
  // A run may have begun while the question stood.
  const agreed = new Set(shown.map(nameOf));
  for (const each of removable(await findLeftovers())) if (agreed.has(nameOf(each))) await each.remove();
  out.line("Removed.");
}
