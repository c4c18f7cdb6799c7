/** One value in a configuration file, under the keys that lead to it, joined by dots. */
export interface Fact {
  key: string;
  value: string;
}

const STRING = /"(?:\\.|[^"\\\n])*"|'[^'\n]*'/.source;
const PART = new RegExp(
  [
    /(?<=^|\s)(?:#|\/\/).*|(?<=^|\s)\/\*\*?\s[\s\S]*?(?:\*\/|(?![\s\S]))/.source,
    /^\[\[?(?<section>[a-zA-Z][\w.:*-]*)\]\]?[ \t]*$/.source,
    `(?<word>${STRING}|[^\\s"'()[\\]{},;=:]+)(?<assigned>[ \\t]*(?:=(?!>)|:(?=[\\s"[{\\dtf])))?`,
    /(?<bracket>[()[\]{}])/.source,
  ].join("|"),
  "gm",
);

/**
 * Reads JSON, TOML, INI, YAML and settings written as JavaScript or Elixir by what they share:
 * keys, brackets and indentation. Layout, order and the style of quotes make no difference.
 */
export function configFacts(text: string, indented: boolean): Fact[] {
  const facts: Fact[] = [];
  let section = "";
  let outer: string[] = [];
  let key = "";
  let parents: { column: number; key: string }[] = [];
  let lineStart = 0;
  let scanned = 0;
  for (const { groups = {}, index } of text.matchAll(PART)) {
    for (; scanned < index; scanned++) if (text[scanned] === "\n") lineStart = scanned;
    const word = groups.word?.replace(/^["']|["']$/g, "");
    if (word === "module.exports") continue;
    if (groups.section) [section, key, outer] = [groups.section, groups.section, []];
    else if (groups.bracket && "([{".includes(groups.bracket)) outer.push(key);
    else if (groups.bracket) key = outer.pop() ?? section;
    else if (word !== undefined && groups.assigned && !word.startsWith("-")) {
      const column = index - lineStart;
      parents = indented ? parents.filter((parent) => parent.column < column) : [];
      key = `${outer.at(-1) ?? parents.at(-1)?.key ?? section}.${word}`.slice(-200);
      parents.push({ column, key });
    } else if (word !== undefined && word !== "-") facts.push({ key, value: word });
  }
  return facts;
}
