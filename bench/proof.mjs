// What proof adds to a task, on a real suite: that of Zod Mini, which Zod's package ships with its source.
// Usage: npm run build && node bench/proof.mjs [DIST]
import { execFileSync } from "node:child_process";
import { cpSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { dist, env, judge, machine, median, repository, seconds } from "./scratch.mjs";

const packages = fileURLToPath(new URL("../node_modules", import.meta.url));
const SUITE = "node_modules/.bin/vitest run";
const CONFIG = `export default {
  cacheDir: ".git/vite",
  resolve: { alias: [{ find: /^zod(\\/.*)?$/, replacement: \`\${import.meta.dirname}/src$1/index.ts\` }] },
  test: { include: ["src/v4/mini/tests/*.test.ts"] },
};`;
/** A new function and its test, both in files that were there, so that both of proof's questions are asked. */
const AGENT = `cat > /dev/null
echo 'export function slug(): ZodMiniString<string> { return string().check(core._regex(/^[a-z-]+$/)); }' >> src/v4/mini/schemas.ts
echo 'test("z.slug", () => { expect(z.safeParse(z.slug(), "a b").success).toBe(false); });' >> src/v4/mini/tests/string.test.ts`;

const root = repository({
  "plan.md": "- [ ] Add z.slug\n",
  "pawl.yaml": JSON.stringify({
    agent: { command: ["sh", "-c", AGENT] },
    checks: { task: { test: SUITE } },
    review: "never",
  }),
  "package.json": '{ "type": "module" }',
  "vitest.config.js": CONFIG,
  ".gitignore": "node_modules\n",
});
cpSync(join(packages, "zod/src"), join(root, "src"), { recursive: true });
symlinkSync(packages, join(root, "node_modules"));
seconds(root, "sh", "-c", "git add -A && git commit -qm Zod");

const pawl = (...args) =>
  String(execFileSync(process.execPath, [join(dist, "pawl.js"), ...args, "--json"], { cwd: root, env, stdio: "pipe" }));
const suite = () => seconds(root, "sh", "-c", SUITE);

console.log(machine);
const before = suite();
const events = JSON.parse(`[${pawl("work", "plan.md").trim().split("\n")}]`);
const alone = median([before, suite(), suite()]);
const [{ evidence, proof }] = JSON.parse(pawl("status")).tasks;
if (evidence !== "proven" || proof.unnoticed.length > 0)
  throw new Error(`The task was not proven: ${JSON.stringify(proof)}`);

const timeOf = (type) => Date.parse(events.find((event) => event.type === type).at) / 1000;
const task = timeOf("task-done") - timeOf("attempt-started");
judge(
  "A task with proof, to one run of its suite",
  task / alone,
  3.5,
  `${task.toFixed(1)} s and ${alone.toFixed(1)} s`,
);
