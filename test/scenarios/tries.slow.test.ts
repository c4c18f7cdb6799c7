// Which try is chosen, and who is charged, is policy: see test/core/tries.test.ts. Here is one real run.
import { expect, test } from "vitest";
import { after, bad, CHECK, good, hang, project } from "../support/project.ts";
import { apiOf } from "../ui/support.ts";

const added = (patch) => patch.match(/^\+(?!\+\+).*/gm);

test("kill anywhere, nothing lost: of three tries the smallest that passes lands, and each has its own history", async () => {
  const step = `case $PAWL_ATTEMPT in
      1) ${bad("no comma")} ;;
      2) ${good}; seq 5 > long.txt ;;
      3) [ -e half ] || { touch half; ${after("T1", "job-ended")}; ${hang}; }; ${good} ;;
      4) ${bad("still no comma")} ;;
    esac`;
  // As a person would, while attempt 2 is being checked.
  const edit = "[ ! -e long.txt ] || echo mine > notes.md";
  const p = project({ agent: { T1: step }, settings: { checks: { task: { test: `${edit}; ${CHECK}` } } } });
  const flags = ["--tries", "3", "--max-retries", "3"];
  const run = await p.startUntilHanging(...flags);
  expect(await p.tasks()).toEqual({ T1: "running 1" });
  expect((await p.pawl("diff", "T1")).output).toMatch(/Attempts 2, 3, 4 run at once, and this is [234]\./);
  await run.kill();

  const { code, output } = await p.work(...flags);
  expect([code, await p.tasks()], output).toEqual([0, { T1: "done 4 checked" }]);
  expect([p.git("show", "--format=", "--name-only"), p.git("status", "--porcelain")]).toEqual([
    "T1.txt\nhalf\nplan.md",
    "",
  ]);
  expect(p.git("worktree", "list").split("\n")).toHaveLength(1);
  expect(await p.sh('cat "$(grep -l "number 3 of 3" .git/pawl/plans/*/logs/*prompt.md | head -1)"')).toMatch(
    /BROKEN: no comma[\s\S]*partial work[\s\S]*number 3 of 3/,
  );

  const [tries] = (await p.status()).tasks[0].tries;
  expect(tries).toMatchObject([
    { attempt: 2, end: "passed", lines: 6, isChosen: false },
    { attempt: 3, end: "passed", lines: 2, isChosen: true },
    { attempt: 4, end: "failed", why: 'The check "test" is red.', isChosen: false },
  ]);
  expect([p.git("show", `${tries[0].ref}:long.txt`), p.git("show", `${tries[2].ref}:T1.txt`)]).toEqual([
    "1\n2\n3\n4\n5",
    "BROKEN: still no comma",
  ]);

  expect((await p.pawl("report")).stdout).toMatch(
    /\*\*2\*\* not chosen \| passed \| checked \| 6 \| refs\S*tries\/T1\/2 \|\n.*\*\*3\*\* chosen \| passed .*\n.*\*\*4\*\* not chosen.*is red.* failed /,
  );

  const api = await apiOf(p);
  const patchOf = async (attempt) =>
    (await api(`/changes?task=T1&attempt=${attempt}`)).files.flatMap(({ patch }) => added(patch) ?? []);
  expect([await patchOf(3), await patchOf(4)]).toEqual([["+T1 works"], ["+BROKEN: still no comma"]]);
  const { spans } = (await api()).timeline;
  const endsOf = (wanted, kind) =>
    spans.filter(({ attempt, label }) => attempt === wanted && label.startsWith(kind)).map(({ end }) => end);
  expect([endsOf(3, "Work"), endsOf(3, "Checks"), endsOf(4, "Checks")]).toEqual([
    ["cut", "good"],
    ["good", "good"],
    ["bad"],
  ]);

  const { caveats } = await p.status();
  expect(caveats).toEqual([expect.stringMatching(/^notes.md changed in the checkout while attempt 2 of T1/)]);
  expect(await p.sh(`${caveats[0].split("yours: ")[1]}; cat notes.md`)).toMatch(/^mine/);
});
