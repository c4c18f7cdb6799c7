/**
 * The latest whole blocks of text that fit in `capacity` bytes. They share one ring, because a buffer for each would
 * live just long enough to wait for a full collection, and a flood would pile them up.
 */
export function latestBlocks(capacity: number) {
  let ring: Buffer | undefined;
  const sizes: number[] = [];
  // Offsets in all that was ever added.
  let [start, end] = [0, 0];

  return {
    add(block: string): void {
      const bytes = Buffer.from(block);
      ring ??= Buffer.allocUnsafe(capacity);
      const copied = bytes.copy(ring, end % capacity);
      bytes.copy(ring, 0, copied);
      sizes.push(bytes.length);
      end += bytes.length;
      while (end - start > capacity) start += sizes.shift() ?? end - start;
    },
    droppedBytes: (): number => start,
    *blocks(): Generator<string> {
      if (!ring) return;
      let at = start % capacity;
      for (const size of sizes) {
        const wrapped = ring.subarray(0, Math.max(0, at + size - capacity));
        yield Buffer.concat([ring.subarray(at, at + size), wrapped]).toString();
        at = (at + size) % capacity;
      }
    },
  };
}
