/** What a commit is of. */
export interface CommitTopic {
  title: string;
  id: string;
  phase?: string;
  issue?: string;
  isRepair?: boolean;
}

/** How a repository writes its commits. */
export interface CommitStyle {
  /** The setting `commitMessage`. */
  template?: string;
  /** The subjects of people's latest commits. */
  history: string[];
}

export const PLACEHOLDERS = ["title", "id", "phase", "issue"] as const;

const WIDTH = 72;
const SHORTEST_TITLE = 20;
const CONVENTIONAL = /^(?:feat|fix|docs|style|refactor|perf|test|build|ci|chore|revert)(?:\([^()]*\))?!?: (?=\S)/;
const TYPES: [string, RegExp][] = [
  ["fix", /^(?:fix|repair|correct|resolve|prevent)\b/i],
  ["docs", /^document\b|^(?:add|write|update) (?:the |a )?(?:readme|docs|documentation|changelog)\b/i],
  ["test", /^(?:test|cover)\b|^(?:add|write) (?:\w+ )?tests?\b/i],
  ["refactor", /^(?:refactor|rename|move|extract|simplify|split)\b/i],
  ["chore", /^(?:bump|upgrade|finish)\b/i],
];

/** The subjects to offer in turn, until the `commit-msg` hook accepts one. There is always one, and at most two. */
export function commitSubjects(topic: CommitTopic, { template, history }: CommitStyle): string[] {
  const lowered = { ...topic, title: lowerCased(topic.title) };
  if (template)
    return [...new Set([fill(template, topic), ...(CONVENTIONAL.test(template) ? [fill(template, lowered)] : [])])];
  const plain = fill("{title}", topic);
  if (CONVENTIONAL.test(plain)) return [plain];

  const conventional = `${topic.isRepair ? "fix" : (TYPES.find(([, verb]) => verb.test(topic.title))?.[0] ?? "feat")}: {title}`;
  const strict = fill(conventional, lowered);
  const said = history
    .filter((subject) => CONVENTIONAL.test(subject))
    .map((subject) => subject.replace(CONVENTIONAL, ""));
  if (said.length * 2 <= history.length) return [plain, strict];
  const isCapitalised = said.filter((text) => /^\p{Lu}/u.test(text)).length * 2 > said.length;
  return [...new Set([...(isCapitalised ? [fill(conventional, topic)] : []), strict])];
}

/** As commitlint wants it: no full stop, and no capital first. A name keeps its capitals, in backticks. */
const lowerCased = (title: string) =>
  title
    .replace(/\.+$/, "")
    .replace(/^\p{Lu}[^\s:,]*/u, (word) => (/^.\P{Lu}*$/u.test(word) ? word.toLowerCase() : `\`${word}\``));

/** Only the title is cut to fit. What has no value goes, with the brackets around it. */
function fill(template: string, topic: CommitTopic): string {
  const withTitle = (title: string) =>
    template
      .replace(/ ?[([]#?\{(phase|issue)\}[)\]]| ?#?\{(phase|issue)\}/g, (part, one, other) =>
        topic[(one ?? other) as "phase" | "issue"] ? part : "",
      )
      .replace(
        /\{(title|id|phase|issue)\}/g,
        (_, name: (typeof PLACEHOLDERS)[number]) => ({ ...topic, title })[name] ?? "",
      )
      .trim();
  const letters = [...topic.title];
  const room = Math.max(SHORTEST_TITLE, WIDTH + 1 - [...withTitle("x")].length);
  return withTitle(letters.length > room ? `${letters.slice(0, room - 1).join("")}…` : topic.title);
}

/** What to tell a person whose hook refuses pawl's message. */
export const refusalFix = (subject: string): string =>
  `The commit-msg hook refused the message "${subject}". Give the form that it wants in pawl.yaml, as in commitMessage: "feat(app): {title}".`;
