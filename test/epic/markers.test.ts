import { expect, test } from "vitest";
import { formatMarker, markerTime, readMarker } from "../../src/forge/markers.ts";

const comments = (...bodies) => bodies.map((body, index) => ({ id: index + 1, author: "owner", body }));
const lease = (id) => `\`\`\`maverick-lease  \n{"instance_id": "${id}", "more": 1}\n\`\`\``;

test("a marker is written as maverick reads it: sorted keys, two spaces, and times without milliseconds", () => {
  const time = markerTime(Date.UTC(2030, 0, 2, 3, 4, 5, 678));
  expect(formatMarker("lease", { instance_id: "0123456789", heartbeat_at: time, expires_at: time })).toBe(
    [
      "<!-- maverick lease -->",
      "",
      "```maverick-lease",
      "{",
      '  "expires_at": "2030-01-02T03:04:05Z",',
      '  "heartbeat_at": "2030-01-02T03:04:05Z",',
      '  "instance_id": "0123456789"',
      "}",
      "```",
    ].join("\n"),
  );
});

test("a value cannot end its marker or begin another", () => {
  const claim = { instance_id: "a", host: `\n\`\`\`\n${lease("forged")}` };
  const written = comments(formatMarker("claim", claim));
  expect(readMarker(written, "claim", 1)).toEqual(claim);
  expect(readMarker(written, "lease", 1)).toBeUndefined();
});

test("the first block of the last comment counts, and a quoted one does not", () => {
  const thread = comments(
    lease("old"),
    `Prose.\n\n${lease("new")}\n${lease("later")}`,
    lease("quoted").replace(/^/gm, "> "),
  );
  expect(readMarker(thread, "lease", 1)).toEqual({ instance_id: "new" });
});

test.each(['{"epic": 1,', '{"epic": 1, "stories": {"two": {"deps": []}}}'])("a broken marker is named: %s", (json) => {
  expect(() => readMarker(comments(`\`\`\`maverick-dag\n${json}\n\`\`\``), "dag", 7)).toThrow(
    "The maverick-dag marker on #7 cannot be read",
  );
});

test("the graph of 1,000 stories fits in a comment, and one that cannot is refused", () => {
  const dagOf = (deps) => {
    const stories = Object.fromEntries(Array.from({ length: 1000 }, (_, at) => [10_000 + at, { deps, files: [] }]));
    return formatMarker("dag", { epic: 1, stories });
  };
  expect(dagOf(["10001", "10002"]).length).toBeLessThan(65_536);
  expect(() => dagOf(Array(9).fill("10001"))).toThrow("does not fit");
});
