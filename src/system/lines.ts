export interface TextSink {
  write(text: string): void;
  end(): void;
}

/** Regroups chunks of text into blocks of whole lines. Of an unfinished line it keeps `longest` characters. */
export function wholeLines(longest: number, emit: (block: string) => void): TextSink {
  let open = "";
  const extend = (text: string) => {
    if (open.length < longest) open += text.slice(0, longest - open.length);
  };
  return {
    write(text) {
      const first = text.indexOf("\n");
      if (first < 0) return extend(text);
      const end = text.lastIndexOf("\n") + 1;
      extend(text.slice(0, first));
      const block = open + text.slice(first, end);
      open = "";
      extend(text.slice(end));
      emit(block);
    },
    end() {
      if (open) emit(open);
      open = "";
    },
  };
}

/** Passes lines on to `sink`, except that a run of lines with pieces of a text becomes that text. */
export function joinPieces(longest: number, pieceIn: (line: string) => string | undefined, sink: TextSink): TextSink {
  let found = false;
  const lines = eachLine(longest, (line) => {
    const piece = pieceIn(line);
    if (piece === "") return;
    sink.write(piece ?? `${found ? "\n" : ""}${line}\n`);
    found = piece !== undefined;
  });
  return {
    write: lines.write,
    end() {
      lines.end();
      sink.end();
    },
  };
}

/** Calls `onLine` with each line, cut to `longest` and without its ending. */
export function eachLine(longest: number, onLine: (line: string) => void): TextSink {
  return wholeLines(longest + 1, (block) => {
    const lines = block.split(/\r?\n/);
    if (block.endsWith("\n")) lines.pop();
    for (const line of lines) onLine(line.slice(0, longest));
  });
}
