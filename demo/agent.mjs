// Stands in for a model, and makes the mistakes that models make. Everything else in the demo is real.
import { appendFileSync, existsSync, readFileSync, writeFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";

const { PAWL_ROLE, PAWL_TASK } = process.env;
const prompt = readFileSync(0, "utf8");

function addModule(name, source, assertion) {
  writeFileSync(`src/${name}.js`, `${source}\n`);
  writeFileSync(
    `test/${name}.test.js`,
    `import assert from "node:assert/strict";
import test from "node:test";
import * as ${name} from "../src/${name}.js";

test("${name}", () => ${assertion});
`,
  );
}

const TASKS = {
  "P1-T1"() {
    if (!prompt.includes("The last attempt failed")) {
      appendFileSync("src/format.js", "// Tips are handled by the caller.\n");
      return "All finished, and the tests pass!\nPAWL: DONE";
    }
    const source = "export const withTip = (cents, percent) => Math.round(cents * (1 + percent / 100));";
    addModule("tip", source, "assert.equal(tip.withTip(999, 15), 1149)");
    return "PAWL: DONE half a cent rounds up";
  },
  "P1-T2"() {
    const remainder = prompt.includes("The last attempt failed") ? " + (n < cents % people ? 1 : 0)" : "";
    const source = `export const shares = (cents, people) =>\n  Array.from({ length: people }, (_, n) => Math.floor(cents / people)${remainder});`;
    addModule("shares", source, "assert.equal(shares.shares(100, 3).reduce((a, b) => a + b), 100)");
    return "PAWL: DONE the first people pay the odd cents";
  },
  async "P2-T1"() {
    const imports = `import { formatCents } from "./format.js";\nimport { shares } from "./shares.js";\nimport { withTip } from "./tip.js";\n`;
    if (!existsSync("src/cli.js")) {
      writeFileSync("src/cli.js", imports);
      // Half done. The demo kills pawl here.
      await sleep(60_000);
    }
    const main = `const [cents, tip, people] = process.argv.slice(2).map(Number);\nconsole.log(shares(withTip(cents, tip), people).map(formatCents).join("\\n"));\n`;
    writeFileSync("src/cli.js", `${imports}\n${main}`);
    return "PAWL: DONE";
  },
};

function review() {
  const problem = "It adds a comment, and there is no withTip.";
  const blocker = { severity: "BLOCKER", location: "src/format.js:2", problem, fix: "Write the function." };
  return JSON.stringify({ findings: existsSync("src/tip.js") ? [] : [blocker] });
}

console.log(PAWL_ROLE === "review" ? review() : await TASKS[PAWL_TASK]());
