// Stands in for a forge and its git remote. Any call may find it down, or take effect and lose its reply.
import { ForgeDown } from "../../src/forge/forge.ts";
import { BASE, gitIn, isAncestor, ROOT, repo } from "./history.ts";
import { mortal, oneOf } from "./machine.ts";

export const TIMING = { lease: 600_000, poll: 15_000, ci: 1_800_000 };

export function openHub(isUnlucky) {
  const hub = { refs: new Map([[BASE, repo.head]]), comments: [], labels: new Set(), pulls: [] };
  const matches = (ref, name) => (name.endsWith("*") ? ref.startsWith(name.slice(0, -1)) : ref === name);
  const among = (refs, names) => Object.fromEntries(refs.filter(([ref]) => names.some((name) => matches(ref, name))));
  const refsNamed = (...names) => among([...hub.refs], names);
  const withHead = (pull) => pull && { ...pull, head: hub.refs.get(`refs/heads/${pull.branch}`) };
  hub.reply = (body, author = "maintainer") => hub.comments.push({ id: hub.comments.length + 1, author, body });

  const remote = {
    list: refsNamed,
    fetch: refsNamed,
    download: (listed, ...names) => among(Object.entries(listed), names),
    push(updates) {
      for (const { ref, from, to } of updates) {
        const now = hub.refs.get(ref) ?? null;
        if (from !== undefined && from !== now) return { [ref]: "(stale info)" };
        if (from === undefined && now && !isAncestor(now, to)) return { [ref]: "(non-fast-forward)" };
      }
      for (const { ref, to } of updates) to ? hub.refs.set(ref, to) : hub.refs.delete(ref);
      return {};
    },
  };
  const forge = {
    defaultBranch: () => "main",
    trusts: () => true,
    issue: (number) => ({ number, title: "Write the files", body: "", isOpen: true, labels: [], url: "issue" }),
    comments: () => hub.comments.map((comment) => ({ ...comment })),
    putComment(_, isIt, body) {
      if (!hub.comments.some(isIt)) return hub.comments[hub.reply(body, "pawl") - 1];
      return Object.assign(hub.comments.findLast(isIt), { body });
    },
    addLabel: (_, name) => hub.labels.add(name),
    removeLabel: (_, name) => hub.labels.delete(name),
    pull: () => withHead(hub.pulls[0]),
    pullFrom: (branch) => withHead(hub.pulls.find((pull) => pull.branch === branch)),
    openPull({ branch, base }) {
      if (!forge.pullFrom(branch)) hub.pulls.push({ number: 2, state: "open", branch, base, labels: [], url: "pull" });
      return forge.pullFrom(branch);
    },
    reviews: () => [],
    ci: () => ({
      state: isUnlucky(0.4) ? oneOf("red", "pending") : "green",
      failures: [{ name: "build", detail: "It failed.", url: "ci" }],
    }),
  };

  const flaky = (calls) =>
    Object.fromEntries(
      Object.entries(calls).map(([name, call]) => [
        name,
        mortal((...args) => {
          if (isUnlucky(0.01)) throw new ForgeDown("HTTP 502");
          const reply = call(...args);
          if (isUnlucky(0.01)) throw new ForgeDown("socket hang up");
          return reply;
        }),
      ]),
    );
  const repository = { root: ROOT, gitDir: `${ROOT}/.git`, commonDir: `${ROOT}/.git` };
  hub.connection = {
    ...{ forge: { repo: "owner/name", ...flaky(forge) }, remote: flaky(remote) },
    ...{ repository, git: gitIn(), env: {}, timing: TIMING },
  };
  return hub;
}
