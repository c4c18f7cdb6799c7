import { liveArea, out, type Piece } from "../terminal.ts";
import { FRAME_MS } from "./frame.ts";
import { cutTo } from "./rows.ts";

/** Gives one run's rows, for a window of this width. */
export type Panel = (width: number, now: number) => Piece[][];

/** On a very wide window, a task's title and its attempt would be too far apart to read together. */
const WIDEST = 120;

const panels = new Set<Panel>();
let timer: NodeJS.Timeout | undefined;

/** Draws the panel below any others, until the function that it returns is called. */
export function showPanel(panel: Panel): () => void {
  if (panels.size === 0) {
    timer = setInterval(draw, FRAME_MS).unref();
    process.on("SIGTSTP", suspend).on("exit", erase);
  }
  panels.add(panel);
  draw();
  return () => {
    panels.delete(panel);
    draw();
    if (panels.size > 0) return;
    clearInterval(timer);
    process.off("SIGTSTP", suspend).off("exit", erase);
  };
}

const erase = () => liveArea.show([]);

/** Ctrl-Z. With no listener the signal stops the process, which goes on from there at `fg`. */
function suspend(): void {
  liveArea.leave();
  process.off("SIGTSTP", suspend).kill(process.pid, "SIGTSTP");
  process.on("SIGTSTP", suspend);
}

function draw(): void {
  const { columns, rows: height } = out.stream;
  const width = Math.min(columns - 1, WIDEST);
  const rows = [...panels].flatMap((panel) => [[], ...panel(width, Date.now())]);
  // A row that has scrolled off the top could not be erased.
  const room = Math.max(height - 1, 1);
  if (rows.length > room)
    rows.splice(room - 1, Infinity, cutTo([["dim", `and ${rows.length - room + 1} more rows`]], width));
  liveArea.show(rows.map((row) => out.paint(row)));
}
