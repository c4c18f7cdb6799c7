import fc from "fast-check";
import { expect, test } from "vitest";
import { latestBlocks } from "../../src/system/latest-blocks.ts";

const sizeOf = (blocks) => Buffer.byteLength(blocks.join(""));

test("the latest whole blocks that fit come back as they were, and the rest are counted", () => {
  const block = fc.string({ unit: "grapheme", minLength: 1, maxLength: 12 });
  fc.assert(
    fc.property(fc.array(block, { maxLength: 30 }), fc.integer({ min: 1, max: 80 }), (blocks, capacity) => {
      const latest = latestBlocks(capacity);
      for (const each of blocks) latest.add(each);
      const fitting = blocks.filter((_, at) => sizeOf(blocks.slice(at)) <= capacity);
      expect([...latest.blocks()]).toEqual(fitting);
      expect(latest.droppedBytes()).toBe(sizeOf(blocks) - sizeOf(fitting));
    }),
    { seed: 1, numRuns: 300 },
  );
});
