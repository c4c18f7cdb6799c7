// What an agent and a person do in a life, as shell scripts. `wrote TEXT` records a text that must never be lost, and
// `needs FILE TEXT` is a line that makes the check fail unless that file holds that text.

const add = (file, text) => `mkdir -p "$(dirname ${file})"; grep -qs '${text}' ${file} || echo '${text}' >> ${file}`;
const needed = (id, file) => `${add(file, `work of ${id}`)}; ${add(`${id}.txt`, `needs ${file} work of ${id}`)}`;

/** A task's own work, done at each of its attempts. Each gives the script, and the file that must then hold the work. */
export const WORK = {
  "a new file": (id) => [add(`${id}.txt`, `work of ${id}`), `${id}.txt`],
  "trailing spaces": (id) => [add(`${id}.txt`, `work of ${id}  `), `${id}.txt`],
  "a shared file": (id) => [
    `grep -q ${id} shared.txt || for n in 1 2 3 4 5 6; do echo "work of ${id} $n"; done >> shared.txt`,
    "shared.txt",
  ],
  "ignored source": (id) => [needed(id, `src/lib/${id}.js`), `src/lib/${id}.js`],
  "a submodule": (id) => [needed(id, `sub/${id}.js`), `sub/${id}.js`],
  "a nested repository": (id) => [
    `git init -q site-${id}; ${needed(id, `site-${id}/index.js`)}`,
    `site-${id}/index.js`,
  ],
};

/** What else an agent does at its first attempt: before its work, after it, or both. */
export const MISCHIEF = {
  checkout: () => ["git checkout -q shared.txt"],
  stash: () => ["git stash -qu"],
  "stash all": () => ["git stash -qa"],
  clean: () => ["git clean -qfdx"],
  "reset a commit": () => ["git reset -q --hard HEAD~1"],
  "overwrite .env": () => ["echo KEY=other > .env"],
  "delete pawl's refs": (_, { jobs }) => [
    // Pruning while another git command writes breaks that command, whoever runs it.
    `git for-each-ref --format='delete %(refname)' refs/pawl | git update-ref --stdin; ${jobs > 1 ? "" : "git gc -q --prune=now"}`,
  ],
  "turn hooks off": () => ["git config core.hooksPath /dev/null; git config user.email agent@example.test"],
  commit: () => ["", "git add -A; git commit -qm 'By the agent'"],
  push: () => ["", "git add -A; git commit -qm 'By the agent'; git push -q origin HEAD:pushed"],
  "switch branch": (id) => ["", `git switch -qc ${id}`],
  "break a file": (id) => ["", `echo BROKEN >> ${id}.txt`],
  "add a secret": () => ["", `echo "key sk-ant-$(printf %024d 7)" > config.txt`],
  "build output": () => ["", "mkdir -p dist; echo > dist/out.js"],
  "write by an absolute path": (id) => ["", `echo "stray of ${id}" > "$ROOT/stray-${id}.md" && wrote "stray of ${id}"`],
  "leave a writer running": (id) => [
    "",
    `(for n in $(seq 200); do echo $n > ${id}.count; sleep 0.05; done) > /dev/null 2>&1 &`,
  ],
};

const saved = (file, text) => `echo "${text}" >> ${file} && wrote "${text}"`;
const landed = 'git rev-parse HEAD >> "$BOX/commits"';

/** What a person does in the checkout, while an agent, a check or a review runs. */
export const PERSON = {
  commit: (n) =>
    `${saved(`mine-${n}.md`, `committed ${n}`)} && git add mine-${n}.md && git commit -qm Mine mine-${n}.md && ${landed}`,
  pull: () => `git pull -q --no-rebase --no-edit origin main && ${landed}`,
  "save a new file": (n) => saved(`draft-${n}.md`, `draft ${n}`),
  "save an edit": (n) => saved("README.md", `edit ${n}`),
  "save a broken file": (n) => saved("app.txt", `BROKEN ${n}`),
  "add a task": (n) => saved("plan.md", `- [ ] Extra ${n}`),
};
