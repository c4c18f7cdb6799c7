import { isUtf8 } from "node:buffer";
import { lstatSync, type Stats } from "node:fs";

/** A file name is any bytes. In one that is not UTF-8, each high byte becomes a lone surrogate, and comes back whole. */
const ESCAPE = 0xdc00;
const ESCAPED = /[\udc80-\udcff]/u;

const decode = (name: Buffer): string =>
  isUtf8(name) ? name.toString() : String.fromCharCode(...[...name].map((byte) => (byte < 128 ? byte : ESCAPE + byte)));

const encode = (name: string): Buffer =>
  ESCAPED.test(name) ? Buffer.from([...name].map((char) => char.charCodeAt(0) & 0xff)) : Buffer.from(name);

/** The fields of git's `-z` output. */
export function splitFields(output: Buffer): string[] {
  if (isUtf8(output)) return output.toString().split("\0").slice(0, -1);
  const fields = output.toString("latin1").split("\0").slice(0, -1);
  return fields.map((field) => decode(Buffer.from(field, "latin1")));
}

export const joinFields = (fields: string[]): Buffer => Buffer.concat(fields.map((field) => encode(`${field}\0`)));

export const onDisk = (root: string, path: string): Buffer => Buffer.concat([Buffer.from(`${root}/`), encode(path)]);

/** The folders that hold a path, outermost first. */
export function parentsOf(path: string): string[] {
  const parents: string[] = [];
  for (let end = path.indexOf("/"); end !== -1; end = path.indexOf("/", end + 1)) parents.push(path.slice(0, end));
  return parents;
}

/** Tests whether a path is one of these files or folders, or inside one. */
export function within(roots: Iterable<string>): (path: string) => boolean {
  const known = new Set([...roots].map((root) => root.replace(/\/$/, "")));
  return (path) => known.has(path) || parentsOf(path).some((parent) => known.has(parent));
}

/** Looks at working files as git does, never through a link. What it saw of folders is remembered. */
export function inspector(root: string): (path: string) => Stats | undefined {
  const folders = new Map<string, boolean>();
  const stat = (path: string) => lstatSync(onDisk(root, path), { throwIfNoEntry: false });
  const isFolder = (path: string) => {
    if (!folders.has(path)) folders.set(path, stat(path)?.isDirectory() ?? false);
    return folders.get(path);
  };
  return (path) => (parentsOf(path).every(isFolder) ? stat(path) : undefined);
}

export const isStorable = (stats: Stats | undefined): boolean => !!stats && (stats.isFile() || stats.isSymbolicLink());
