import { BaseSequencer } from "vitest/node";

/** Files that take minutes. In a fresh clone Vitest goes by size, and would leave a core idle while a short, slow one ends. */
const LONG =
  /test\/(?:epic|issue|fleet|install|simulator)\/.*\.slow\.|kill-|conformance|claude-runs|whole-plans|resume/;

export class LongFirst extends BaseSequencer {
  async sort(files) {
    const isLong = ({ moduleId }) => Number(LONG.test(moduleId));
    return (await super.sort(files)).toSorted((a, b) => isLong(b) - isLong(a));
  }
}
