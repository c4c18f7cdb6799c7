import { kindOf, spanOf } from "../syntax/nodes.ts";
import {
  applyEdits,
  byKey,
  type Declaration,
  everyDeclaration,
  newLineAt,
  type Source,
  wordOf,
  wordsIn,
} from "./declarations.ts";
import { type Edit, insertAt } from "./grammars/grammar.ts";

export interface Names {
  /** What the whole change declares for the first time. */
  added: Set<string>;
  /** The words on the lines that it adds to tests. */
  inTests: Set<string>;
  /** The functions that it only moves, by `signatureOf`. */
  moved: Set<string>;
}

/** The same for a function that has only been moved. */
export const signatureOf = ({ name, node }: Declaration): string => `${name} ${node.text().replace(/\s+/g, "")}`;

/** The declarations of `now` that `old` lacks. */
export function addedTo(old: Source | undefined, now: Source): Declaration[] {
  const known = new Set(everyDeclaration(old?.members).map(({ key }) => key));
  return everyDeclaration(now.members).filter(
    ({ key, kind }) => kind !== "import" && kind !== "call" && !known.has(key),
  );
}

/** Those that can be emptied, and are inside no other function. Each comes with all its clauses. */
export function addedFunctions(old: Source | undefined, now: Source, moved: Names["moved"]): Declaration[][] {
  const added = new Set(addedTo(old, now));
  const outer = (members: Declaration[]): Declaration[] =>
    members.flatMap((member) => (member.kind === "function" ? [member] : outer(member.members)));
  const functions = outer(now.members).filter(
    (each) => added.has(each) && each.emptying && !moved.has(signatureOf(each)),
  );
  return [...byKey(functions).values()];
}

/**
 * The file with the behaviour that it had, and the names that it has: what the change edited or removed is as it was,
 * and the functions that it added are empty. So the new tests still load, and fail only for what the code does.
 */
export function withoutBehaviour(old: Source | undefined, now: Source, names: Names): string {
  const added = new Set(addedTo(old, now));
  const isTested = (each: Declaration) => added.has(each) && names.inTests.has(wordOf(each.name));
  const edits: Edit[] = [];
  const imports: (Edit & { name: string })[] = [];

  function takeOut(olds: Declaration[], nows: Declaration[]): void {
    const earlier = byKey(olds);
    for (const [key, group] of byKey(nows)) {
      const was = earlier.get(key);
      if (was) restore(was, group);
      else for (const each of group) empty(each);
    }
    putBack(olds, nows);
  }

  function empty(declaration: Declaration): void {
    if (names.moved.has(signatureOf(declaration)) || (declaration.kind === "call" && registersName(declaration)))
      return;
    edits.push(...(declaration.emptying ?? []));
    if (declaration.kind !== "function") takeOut([], declaration.members);
  }

  function restore(was: Declaration[], group: Declaration[]): void {
    const [first] = group;
    const { restoreBody } = now.grammar;
    if (!first || was.some(({ kind }) => kind !== first.kind) || first.kind === "import" || first.kind === "call")
      return;
    const inside = everyDeclaration(group.flatMap(({ members }) => members));
    const holdsNewName =
      first.kind === "function"
        ? inside.some(isTested)
        : inside.some((each) => added.has(each)) || (first.kind === "scope" && (restoreBody || inside.length > 0));
    if (holdsNewName) {
      takeOut(
        was.flatMap(({ members }) => members),
        group.flatMap(({ members }) => members),
      );
      return;
    }
    if (was.length !== group.length && (first.kind !== "function" || restoreBody)) return;
    for (const [at, each] of group.entries()) {
      // Clauses that the change removed follow the last that is left.
      const before = was.slice(at, at === group.length - 1 ? undefined : at + 1);
      const text = before.map(({ node }) => node.text()).join(newLineAt(now.text, each.start));
      if (text === each.node.text() || (each.kind === "value" && isListOfNames(each))) continue;
      if (restoreBody && each.kind === "function" && before[0]) edits.push(...restoreBody(before[0].node, each.node));
      else edits.push({ start: each.start, end: each.end, text });
    }
  }

  /** Such as `module.exports`, without which a new name is out of reach. */
  const isListOfNames = ({ node }: Declaration) =>
    [...wordsIn(node.text())].some((word) => names.added.has(word) && names.inTests.has(word));

  /** As in `register("f", f)`. A route's path is no such name. */
  const registersName = (call: Declaration) => isListOfNames(call) && !/["'`]\//.test(call.node.text());

  /** What the change removed goes after the neighbour that it had, as the old code may need it. */
  function putBack(olds: Declaration[], nows: Declaration[]): void {
    const present = byKey(nows);
    let neighbour: Declaration | undefined;
    for (const each of olds) {
      const anchor = (neighbour ?? nows[0])?.statement;
      neighbour = present.get(each.key)?.at(-1) ?? neighbour;
      if (present.has(each.key) || !anchor || (names.moved.has(signatureOf(each)) && now.grammar.restoreBody)) continue;
      const { start, end } = spanOf(anchor);
      const parent = anchor.parent();
      const gap = `${parent && kindOf(parent) === "object" ? "," : ""}${newLineAt(now.text, start)}`;
      const text = each.alone ?? each.statement.text();
      const edit = neighbour ? insertAt(end, gap + text) : insertAt(start, text + gap);
      if (each.kind === "import") imports.push({ ...edit, name: each.name });
      else edits.push(edit);
    }
  }

  takeOut(old?.members ?? [], now.members);
  const needed = wordsIn(edits.map(({ text }) => text).join(" "));
  return applyEdits(now.text, [...imports.filter(({ name }) => needed.has(name)), ...edits]);
}
