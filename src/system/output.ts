import type { ChildProcessWithoutNullStreams } from "node:child_process";
import { setImmediate as afterIo } from "node:timers/promises";
import { eachLine, joinPieces, type TextSink } from "./lines.ts";
import type { ProcessLog } from "./process-log.ts";
import type { ProcessSpec } from "./supervisor-types.ts";

const DEFAULT_LINE_LENGTH = 16 * 1024 * 1024;
/** One turn of the event loop reads more than a pipe holds, so a few take all that a dead program wrote. */
const DRAIN_TURNS = 8;

/**
 * Passes a program's output to its log and to `onLine`. The returned function takes what is left in the pipes
 * without waiting for them to close, as something that lingers may hold them.
 */
export function readOutput(
  child: ChildProcessWithoutNullStreams,
  { onLine, pieceIn, maxLineLength = DEFAULT_LINE_LENGTH }: ProcessSpec,
  log: ProcessLog | undefined,
  on: { onOutput(): void; failed(error: unknown): void },
): () => Promise<void> {
  const streams = (["stdout", "stderr"] as const).map((name) => {
    const pipe = child[name];
    const toLog = log?.sink();
    let sinks = [
      toLog && pieceIn && name === "stdout" ? joinPieces(maxLineLength, pieceIn, toLog) : toLog,
      onLine && eachLine(maxLineLength, (line) => onLine(line, name)),
    ];
    const feed = (action: (sink: TextSink) => void) => {
      try {
        for (const sink of sinks) if (sink) action(sink);
      } catch (error) {
        sinks = [];
        on.failed(error);
      }
    };
    const finish = () => {
      feed((sink) => sink.end());
      sinks = [];
    };
    pipe.setEncoding("utf8").on("end", finish).on("error", finish);
    pipe.on("data", (text: string) => {
      on.onOutput();
      feed((sink) => sink.write(text));
    });
    return { pipe, finish };
  });

  return async () => {
    for (let turn = 0; turn < DRAIN_TURNS && streams.some(({ pipe }) => pipe.readable); turn++) await afterIo();
    for (const { finish } of streams) finish();
  };
}
