import { join } from "node:path";
import { parse, parseTree } from "jsonc-parser";
import { readIfPresent } from "../../system/disk.ts";
import { splitAddress } from "../source.ts";
import { textIn } from "./dialect.ts";
import { defaultTag, tagsIn } from "./task-master.ts";

/**
 * The address of one tag of a Task Master file: the one named, or else Task Master's current one.
 * The default tag goes by the file's path alone, as does any other plan.
 */
export function addressOfTag(root: string, given: string): string {
  const { path, tag: named } = splitAddress(given);
  if (!/\.json$/i.test(path)) return given;
  const text = (file: string) => readIfPresent(join(root, file))?.replace(/^\ufeff/, "") ?? "";
  const current = /(?:^|\/)\.taskmaster\//.test(path) ? parse(text(join(path, "../../state.json")))?.currentTag : "";
  const tag = named ?? textIn(current);
  const tree = tag ? parseTree(text(path)) : undefined;
  const tags = tree?.type === "object" ? tagsIn(tree) : [];
  const isOwnPlan = named !== undefined || tags.some(({ name }) => name === tag);
  return isOwnPlan && tag !== defaultTag(tags)?.name ? `${path}#${tag}` : path;
}
