import { resolve } from "node:path";
import type { ShellCommand } from "./shell-commands.ts";

export interface GitCall {
  verb: string;
  /** Given with `-c`, before the verb. */
  settings: string[];
  /** One each, so `-an` is `-a` and `-n`. Their values are left out. */
  flags: string[];
  operands: string[];
  cwd: string;
}

const GLOBAL_WITH_VALUE = /^(?:-[cC]|--(?:git-dir|work-tree|namespace))$/;
const LONG_WITH_VALUE = /^--(?:message|file|author|date|trailer|template|push-option|repo|source|exec)$/;
/** By verb, the letters whose value is the rest of the word, or else the next word. */
const SHORT_WITH_VALUE: Record<string, string> = { commit: "mFCct", merge: "mFsX", push: "o", restore: "s" };

export function gitCall({ program, args, cwd }: ShellCommand): GitCall | undefined {
  if (program !== "git") return undefined;
  const call: GitCall = { verb: "", settings: [], flags: [], operands: [], cwd };
  const words = args.values();
  for (const word of words) {
    if (!call.verb) {
      const value = GLOBAL_WITH_VALUE.test(word) ? (words.next().value ?? "") : "";
      if (word === "-c") call.settings.push(value);
      if (word === "-C") call.cwd = resolve(call.cwd, value);
      if (!word.startsWith("-")) call.verb = word;
    } else if (word === "--") call.operands = [...call.operands, ...words];
    else if (!word.startsWith("-")) call.operands.push(word);
    else if (word.startsWith("--")) {
      call.flags.push(word.replace(/=.*/s, ""));
      if (LONG_WITH_VALUE.test(word)) words.next();
    } else {
      // `-S` and `-u` take a value only when it is joined to them.
      const letters = [...word.slice(1).replace(call.verb === "commit" ? /^([Su]).*/s : /^()/, "$1")];
      const valued = letters.findIndex((letter) => SHORT_WITH_VALUE[call.verb]?.includes(letter));
      for (const letter of valued < 0 ? letters : letters.slice(0, valued + 1)) call.flags.push(`-${letter}`);
      if (valued >= 0 && valued === letters.length - 1) words.next();
    }
  }
  return call;
}
