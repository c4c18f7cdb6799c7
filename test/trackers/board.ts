/** Lists come in pages this short, so that every test pages. */
export const PAGE = 2;

/** What a tracker's stand-in keeps, and what people can do to it. Texts are in the service's own format. */
export function newBoard(format = (text) => text) {
  const issues = new Map();
  let lastId = 1000;
  const board = {
    issues,
    newIssue(title, { body = "", by = "member", project = "ENG", labels = [], blockers = [], ...more } = {}) {
      const key = `${project}-${issues.size + 1}`;
      const lists = { labels: new Set(labels), blockers, comments: [], links: new Map() };
      issues.set(key, { key, project, title, body: format(body), by, status: "Todo", ...lists, ...more });
      return key;
    },
    addComment(key, body, by) {
      issues.get(key).comments.push({ id: String(++lastId), body, by });
      return issues.get(key).comments.at(-1);
    },
    say: (key, text, by = "member") => board.addComment(key, format(text), by),
    childrenOf: (key) => [...issues.values()].filter(({ parent }) => parent === key),
    removeComment(id) {
      const issue = [...issues.values()].find(({ comments }) => comments.some((comment) => comment.id === id));
      if (issue) issue.comments = issue.comments.filter((comment) => comment.id !== id);
      return issue !== undefined;
    },
  };
  return board;
}

export const json = (status, value, headers) => ({
  status,
  headers: { "content-type": "application/json", ...headers },
  body: Buffer.from(JSON.stringify(value) ?? ""),
});
