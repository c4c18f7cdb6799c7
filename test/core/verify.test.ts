import { describe, expect, test } from "vitest";
import { diagnose } from "../../src/checks/diagnose.ts";
import { recoveriesFor } from "../../src/core/run/check-policy.ts";
import { attentionFor } from "../../src/report/attention.ts";
import { good, object, retry, say, table } from "./scripted/table.ts";

const verified = (line = "Verify: `make probe`") => `- [ ] [T1] Write it\n  ${line}\n- [ ] [T2] Then this\n`;
const failsOnce = (output) => (_, world) => (world.checked.includes("task phase T1") ? undefined : output);
const endless = () => ({ output: "Watching for changes", diagnosis: { kind: "timeout", fingerprint: "timeout" } });
const attention = (world) => Object.fromEntries(attentionFor(world.status()).map((a) => [a.heading, a.items]));

describe("earned ticks: a Verify", () => {
  const flaky = { plan: verified(), commands: { "make probe": failsOnce("Error: connect ECONNREFUSED") } };

  table({
    "that goes from red to green on the same files proves nothing, so a second opinion is asked": {
      ...flaky,
      agent: { T1: say("PAWL: UNCHANGED it is there") },
      outcome: { calls: ["work T1", "review T1", "work T2"], tasks: { T1: "done 1 found", T2: "done 1 checked" } },
    },
    "that goes from red to green on the same files does not outrank that opinion": {
      ...flaky,
      settings: { retries: 0 },
      agent: { T1: say("PAWL: UNCHANGED it is there"), review: object("It is not there.") },
      outcome: { ticks: ["T2"] },
    },
    "that was green before the work is reported, and not credited": {
      plan: verified("Verify: `true`"),
      outcome: {
        tasks: { T1: "done 1 checked", T2: "done 1 checked" },
        also: (world) =>
          expect(attention(world)["Already green before the work, so it proves nothing"]).toEqual(["Verify of T1"]),
      },
    },
    "that timed out before any work blocks its task at no charge, until a person says that it is meant": {
      plan: verified(),
      commands: { "make probe": (files) => !files["T1.txt"] && endless() },
      agent: { T1: good },
      outcome: {
        calls: ["work T2"],
        tasks: { T1: "blocked 0", T2: "done 1 checked" },
        blocks: { T1: /ran out of time before any work.*watch mode.*make probe/ },
      },
      later: [{ person: [retry("T1")], outcome: { tasks: { T1: "done 1 proven", T2: "done 1 checked" } } }],
    },
  });
});

test.each([
  ["Error: connect ECONNREFUSED 127.0.0.1:5432", ["rerun"]],
  ["AssertionError: 1 is not 2", []],
])("a Verify that says %j before the work is run again only if that may be chance", (output, recoveries) => {
  const diagnosis = diagnose(output, { root: "/" });
  expect(recoveriesFor({ purpose: "before" }, {}, { diagnosis })).toEqual(recoveries);
});
