import { project } from "../support/project.ts";

export const CART = "exports.round = (cents) => Math.round(cents);\n";
const PRELUDE =
  'const { test } = require("node:test");\nconst assert = require("node:assert");\nconst cart = require("../src/cart.js");\n';
export const testFile = (...tests) =>
  PRELUDE + tests.map(([name, body]) => `test("${name}", () => { ${body} });\n`).join("");
export const ROUNDS = ["rounds", "assert.equal(cart.round(1.5), 2);"];

/** A scripted agent's step. */
export const writes = (files) =>
  Object.entries(files)
    .map(([path, text]) => `cat > ${path} <<'END'\n${text}\nEND`)
    .join("\n");

/** A Node project with one function and one test. */
export const shop = ({ files, settings, ...rest } = {}) =>
  project({
    files: { "src/cart.js": CART, "test/cart.test.js": testFile(ROUNDS), ...files },
    settings: { checks: { task: { test: "node --test" } }, ...settings },
    ...rest,
  });

export const TAXED = {
  "src/cart.js": `${CART}exports.tax = (n) => n * 2;\n`,
  "test/cart.test.js": testFile(ROUNDS, ["taxes", "assert.equal(cart.tax(2), 4);"]),
};

/** A check that stays, once, when it finds the new test with its function emptied. */
export const HANGS_WITHOUT_TAX = `if grep -q '!0' src/cart.js && [ ! -e "$BOX/hanging" ]; then touch "$BOX/hanging"; sleep 600; fi
node --test`;
