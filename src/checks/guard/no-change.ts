import type { FileChange, Suspicion } from "../../core/changes.ts";
import { sameCode } from "../syntax/same-code.ts";
import { isTestOnly, isUnreadTest } from "./languages.ts";
import { some } from "./tally.ts";

const PROSE = /\.(?:md|mdx|markdown|rst|adoc)$|(?:^|\/)(?:README|CHANGE|HISTORY|NEWS|NOTES)\w*(?:\.txt)?$/i;
const TEST_FOLDER = /(?:^|\/)(?:tests?|specs?|__tests__|testdata|fixtures)\//;

/** A change to the source that is only comments or layout is no change, whatever tests and prose come with it. */
export function onlyComments(changes: FileChange[]): Suspicion[] {
  const code = changes.filter(({ path }) => !PROSE.test(path));
  const source = code.filter(({ path }) => !isTestOnly(path) && !isUnreadTest(path) && !TEST_FOLDER.test(path));
  const judged = source.length > 0 ? source : code;
  if (judged.length === 0 || !judged.every(changesNoCode)) return [];
  const detail = `Only comments or layout changed in ${some(judged.map(({ path }) => path))}. That is no change, unless the task asks for just that.`;
  return [{ kind: "comments-only", paths: [], detail }];
}

/** With equal texts it is the mode that changed. */
function changesNoCode({ path, status, before, after }: FileChange): boolean {
  if (after === undefined || after === before || status === "renamed") return false;
  if (status === "added") return sameCode(path, "", after);
  return before !== undefined && sameCode(path, before, after);
}
