import { expect, test } from "vitest";
import { good, object, project } from "../support/project.ts";

test("earned ticks: a comment, a missing file and a hidden failure earn none, and the report says what was not shown", async () => {
  const p = project({
    plan: [
      "- [ ] [T1] Round the total",
      "- [ ] [T2] Create the invoice model in src/invoice.js",
      "- [ ] [T3] Stop it throwing\n  Verify: `test -f t.js && node t.js | tail -5`",
      "- [ ] [T4] Use bash\n  Verify:\n  ```bash\n  set -euo pipefail\n  [[ -f T4.txt ]]\n  ```",
      "- [ ] [T5] [liveview] Show the cart\n  Verify: `test -f mix.exs`",
      '- [ ] [T6] Show the total\n  Page: /cart shows "Total"\n',
    ].join("\n"),
    files: { "cart.rb": "def total = 1\n", "mix.exs": "defp deps, do: [{:phoenix, []}]\n" },
    settings: { limits: { retries: 0 } },
    agent: { T1: "echo '# Rounds.' >> cart.rb", T2: good, T3: "echo 'throw 1' > t.js", review: object("Not done.") },
  });
  await p.work();
  expect(await p.tasks()).toEqual({
    ...{ T1: "blocked 1", T2: "blocked 1", T3: "blocked 1" },
    ...{ T4: "done 1 proven", T5: "done 1 checked", T6: "done 1 checked" },
  });
  expect(p.calls().slice(0, 5)).toEqual(["work T1", "review T1", "work T2", "review T2", "work T3"]);
  expect(p.prompt(2)).toContain("Only comments or layout changed in `cart.rb`");
  expect(p.prompt(4)).toContain("The task says to create src/invoice.js, which does not exist.");
  const { stdout } = await p.pawl("report");
  expect(stdout).toMatch(/so it proves nothing\n\n- Verify of T5\n/);
  expect(stdout).toMatch(/\*\*T5\*\*.*checked \(test\)/);
  expect(stdout).toContain("T5 Show the cart: it has no Page: line\n- T6 Show the total: pawl.yaml has no serve:");
});
