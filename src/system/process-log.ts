import { closeSync, mkdirSync, openSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { latestBlocks } from "./latest-blocks.ts";
import { type TextSink, wholeLines } from "./lines.ts";
import { endsInsideKey, type Mask } from "./secrets.ts";

/** The size of the head, and of the tail. */
const PART_BYTES = 5_000_000;
const LONGEST_LINE = 1_000_000;
/** A cut may fall inside a secret, which the mask then cannot know, so this much before it goes too. */
const CUT_MARGIN = 4096;

export interface ProcessLog {
  /** One for each stream, so that their lines do not run into each other. */
  sink(): TextSink;
  close(): void;
}

/** The head is written as it comes. The tail waits in memory, so what is dropped is never masked. */
export function openLog(path: string, mask: Mask): ProcessLog {
  mkdirSync(dirname(path), { recursive: true });
  const file = openSync(path, "w");
  const tail = latestBlocks(PART_BYTES);
  let headBytes = 0;
  let lineOpen = false;

  function write(block: string) {
    writeFileSync(file, (lineOpen ? "\n" : "") + mask(block));
    lineOpen = !block.endsWith("\n");
  }

  function add(block: string) {
    if (headBytes < PART_BYTES) {
      headBytes += Buffer.byteLength(block);
      return write(block);
    }
    tail.add(block);
  }

  return {
    sink: () => maskableBlocks(add, mask),
    close() {
      try {
        if (tail.droppedBytes() > 0) write(`[pawl: ${tail.droppedBytes()} bytes left out]\n`);
        for (const block of tail.blocks()) write(block);
      } finally {
        closeSync(file);
      }
    },
  };
}

/** Breaks a stream only where no secret can be: between lines, outside a private key. */
function maskableBlocks(emit: (block: string) => void, mask: Mask): TextSink {
  let held = "";
  const release = () => {
    const block = held;
    held = "";
    if (block) emit(block);
  };
  const lines = wholeLines(LONGEST_LINE, (block) => {
    const cut = block.length >= LONGEST_LINE && !block.slice(0, LONGEST_LINE).includes("\n");
    held += cut ? markCut(block, mask) : block;
    if (!endsInsideKey(held)) release();
  });
  return {
    write: lines.write,
    end() {
      lines.end();
      release();
    },
  };
}

function markCut(block: string, mask: Mask): string {
  const kept = mask(block.slice(0, LONGEST_LINE)).slice(0, -CUT_MARGIN);
  return `${kept} [pawl: line cut]${block.slice(LONGEST_LINE)}`;
}
