import { closeSync, existsSync, fstatSync, openSync, readSync } from "node:fs";

const TAIL = 200;

/**
 * Changes whenever one of git's own files does. Times alone are too coarse, so it has the file's end too: the whole of
 * a ref, the checksum of an index, the last entry of a reflog.
 */
export function stampOf(path: string): string {
  // Most of these files do not exist, and an error is slow to make.
  if (!existsSync(path)) return "none";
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

/** Remembers what git said for the latest keys, by default for only the last. */
export class Memo<Value> {
  readonly #values = new Map<string, Value>();
  readonly #size: number;

  constructor(size = 1) {
    this.#size = size;
  }

  async get(key: string, ask: () => Promise<Value>): Promise<Value> {
    if (this.#values.has(key)) return this.#values.get(key) as Value;
    const value = await ask();
    this.#values.set(key, value);
    const [oldest = ""] = this.#values.keys();
    if (this.#values.size > this.#size) this.#values.delete(oldest);
    return value;
  }
}
