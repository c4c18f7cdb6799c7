// Git's objects and refs, through its batch modes. A few long-lived processes serve all of a repository's worktrees.
import { randomBytes, randomUUID } from "node:crypto";
import { unlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, join } from "node:path";
import type { Git } from "./git.ts";

/** pawl's own commits are made even where git has no identity. */
export const PAWL = { name: "pawl", email: "pawl@localhost" };

export interface ObjectInfo {
  id: string;
  type: string;
  size: number;
}

/** A name is anything that `git rev-parse` takes. One that names nothing gives `undefined`. */
export async function findObjects(git: Git, names: string[]): Promise<(ObjectInfo | undefined)[]> {
  const lines = (await catFile(git, "info", names)).toString().split("\n");
  return names.map((_, index) => infoIn(lines[index]));
}

export const findObject = async (git: Git, name: string): Promise<ObjectInfo | undefined> =>
  (await findObjects(git, [name]))[0];

export async function readObjects(git: Git, names: string[]): Promise<(Buffer | undefined)[]> {
  const output = await catFile(git, "contents", names);
  let next = 0;
  return names.map(() => {
    const start = output.indexOf("\n", next) + 1;
    const info = infoIn(output.toString("utf8", next, start - 1));
    next = info ? start + info.size + 1 : start;
    return info && output.subarray(start, start + info.size);
  });
}

export async function readMessage(git: Git, commit: string): Promise<string> {
  const text = String((await readObjects(git, [commit]))[0] ?? "");
  return text.slice(text.indexOf("\n\n") + 2);
}

function infoIn(line = ""): ObjectInfo | undefined {
  const [, id, type = "", size] = /^([\da-f]+) (\w+) (\d+)$/.exec(line) ?? [];
  return id === undefined ? undefined : { id, type, size: Number(size) };
}

const nothing = randomBytes(20).toString("hex");

/** The reply ends with git's word that it has no object of a name that nothing has. */
async function catFile(git: Git, command: "info" | "contents", names: string[]): Promise<Buffer> {
  if (names.length === 0) return Buffer.of();
  const lines = names.map((name) => `${command} ${name.includes("\n") ? `${nothing}^` : fromAnyWorktree(git, name)}\n`);
  return git.converse(["cat-file", "--batch-command"], `${lines.join("")}info ${nothing}\n`, `${nothing} missing\n`);
}

function fromAnyWorktree({ repository }: Git, name: string): string {
  const isLinked = repository && repository.gitDir !== repository.commonDir;
  return isLinked && /^(\w+_)?HEAD\b/.test(name) ? `worktrees/${basename(repository.gitDir)}/${name}` : name;
}

export const writeBlob = (git: Git, text: string): Promise<string> => writeObject(git, "blob", text);

/** A tree of plain files, given as their blobs by name. */
export function writeTree(git: Git, blobs: Record<string, string>): Promise<string> {
  const entries = Object.entries(blobs)
    .sort(([one], [other]) => (one < other ? -1 : 1))
    .flatMap(([name, id]) => [Buffer.from(`100644 ${name}\0`), Buffer.from(id, "hex")]);
  return writeObject(git, "tree", Buffer.concat(entries));
}

/** A commit by pawl itself, which is never signed. */
export function writeCommit(git: Git, tree: string, parents: string[], message: string): Promise<string> {
  const signature = `${PAWL.name} <${PAWL.email}> ${Math.floor(Date.now() / 1000)} +0000`;
  const headers = [
    `tree ${tree}`,
    ...parents.map((parent) => `parent ${parent}`),
    `author ${signature}`,
    `committer ${signature}`,
  ];
  return writeObject(git, "commit", `${headers.join("\n")}\n\n${message}`);
}

async function writeObject(git: Git, type: string, content: string | Buffer): Promise<string> {
  // `git gc` clears files of this name there, should a kill leave one.
  const draft = join(git.repository ? join(git.repository.commonDir, "objects") : tmpdir(), `tmp_${randomUUID()}`);
  writeFileSync(draft, content, { mode: 0o600 });
  const args = ["hash-object", "-w", "-t", type, "--no-filters", "--stdin-paths"];
  return String(await git.converse(args, `${draft}\n`, "\n").finally(() => unlinkSync(draft)));
}

/** Null is no ref: as `to` it deletes the ref, and as `from` it demands that there be none. */
export async function updateRef(git: Git, ref: string, to: string | null, from?: string | null): Promise<void> {
  const line = to === null ? ["delete", ref, from] : from === null ? ["create", ref, to] : ["update", ref, to, from];
  await git.converse(["update-ref", "--stdin"], `start\n${line.filter(Boolean).join(" ")}\ncommit\n`, "commit: ok\n");
}
