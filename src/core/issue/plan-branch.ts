// Which branch a plan takes to its pull request, and which one that aims at.
// pawl pushes no branch that others may be using: only one of the plan's own, or one that origin has never seen.

/** How things stand when a plan first runs with `--pr`. */
export interface Outset {
  /** The branch of the working tree that the plan runs in, and that of the checkout. Null where HEAD is detached. */
  here: string | null;
  startedOn: string | null;
  trunk: string;
  /** What `--base` says. */
  wantedBase?: string;
  /** The branch that the plan names, or that an earlier run made for it. */
  own?: string;
  /** The name for a new branch. A feature has this name wherever it was started. */
  usual: string;
  isFeature: boolean;
  local: string[];
  pushed: string[];
  /** The branches of this working tree's other plans. */
  others: { branch: string; base: string; isMerged?: boolean }[];
  /** Whether `startedOn`, as origin has it, holds commits of this plan. */
  isPartlyPushed: boolean;
}

/** The best name first, without end. The caller takes the first whose pull request, if it has one, is still open. */
export function* branchNames(outset: Outset): Generator<string> {
  const { here, trunk, wantedBase, own, usual, isFeature, local, pushed, others } = outset;
  const taken = new Set([trunk, wantedBase, ...others.map(({ branch }) => branch)]);
  if (own && !taken.has(own)) yield own;
  if (here && !isFeature && !taken.has(here) && !pushed.includes(here)) yield here;
  for (let count = 1; ; count++) {
    const name = count === 1 ? usual : `${usual}-${count}`;
    if (!taken.has(name) && (name === here || !(local.includes(name) || pushed.includes(name)))) yield name;
  }
}

/** The branch that it was started on, where a pull request into that would show the plan's work and no other. */
export function baseFor(branch: string, outset: Outset): string {
  const { startedOn, trunk, wantedBase, pushed, others, isPartlyPushed } = outset;
  if (wantedBase) return wantedBase;
  const other = others.find((each) => each.branch === startedOn);
  const fits = startedOn && startedOn !== branch && pushed.includes(startedOn) && !isPartlyPushed && !other?.isMerged;
  return fits ? startedOn : (other?.base ?? trunk);
}
