import { closeSync, fstatSync, openSync, readSync } from "node:fs";

const TAIL = 200;

/**
 * Changes whenever one of git's own files does. Times alone are too coarse, so it has the file's end too: the whole of
 * a ref, the checksum of an index, the last entry of a reflog.
 */
export function stampOf(path: string): string {
  let file: number | undefined;
  try {
    file = openSync(path, "r");
    const { ino, size, ctimeMs } = fstatSync(file);
    const tail = Buffer.alloc(Math.min(size, TAIL));
    readSync(file, tail, 0, tail.length, size - tail.length);
    return `${ino} ${size} ${ctimeMs} ${tail.toString("latin1")}`;
  } catch {
    return "none";
  } finally {
    if (file !== undefined) closeSync(file);
  }
}

/** Remembers what git last said, for as long as the key is the same. */
export class Memo<Value> {
  #last?: { key: string; value: Value };

  async get(key: string, ask: () => Promise<Value>): Promise<Value> {
    if (this.#last?.key === key) return this.#last.value;
    const value = await ask();
    this.#last = { key, value };
    return value;
  }
}
