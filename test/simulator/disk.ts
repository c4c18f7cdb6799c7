// Stands in for node:fs. A power cut keeps a file's bytes only if it was synced, and its name only if its folder was.
import { dirname } from "node:path";
import { chance, machine, operate, upTo } from "./machine.ts";

let names, durableNames, folders, handles, serial;
/** Called with a path once pawl has renamed a file to it. */
export const watcher = { renamed() {} };

export function format() {
  [names, durableNames, folders, handles, serial] = [new Map(), new Map(), new Set(["/"]), new Map(), 0];
}

export function cutPower() {
  for (const path of new Set([...names.keys(), ...durableNames.keys()])) {
    const file = (chance(0.5) ? names : durableNames).get(path);
    if (file) names.set(path, file);
    else names.delete(path);
  }
  for (const file of new Set(names.values())) {
    const { text, synced } = file;
    if (text === synced) continue;
    const kept = text.startsWith(synced) ? synced.length + upTo(text.length - synced.length) : upTo(text.length);
    file.synced = file.text = chance(0.3) ? synced : text.slice(0, kept);
  }
  durableNames = new Map(names);
}

/** For people, agents and git, whose writes are whole and lasting, and are no point at which pawl dies. */
export const outside = {
  read: (path) => names.get(path)?.text,
  write(path, text) {
    addFolder(dirname(path));
    const file = { ino: ++serial, text, synced: text, time: ++machine.now };
    for (const map of [names, durableNames]) text === undefined ? map.delete(path) : map.set(path, file);
  },
  /** Exchanges two folders, with the times of their files. */
  swap(one, other) {
    const moved = (path) =>
      path.startsWith(one) ? other + path.slice(one.length) : path.replace(new RegExp(`^${other}`), one);
    [names, durableNames] = [names, durableNames].map(
      (map) => new Map([...map].map(([at, file]) => [moved(at), file])),
    );
    folders = new Set([...folders].map(moved));
  },
  under: (folder) =>
    [...names.keys()].filter((path) => path.startsWith(`${folder}/`)).map((path) => path.slice(folder.length + 1)),
};

const failure = (code, path) => Object.assign(new Error(`${code}: ${path}`), { code });

function addFolder(path) {
  if (folders.has(path)) return undefined;
  folders.add(path);
  return addFolder(dirname(path)) ?? path;
}

function create(path) {
  if (!folders.has(dirname(path))) throw failure("ENOENT", path);
  if (!names.has(path)) names.set(path, { ino: ++serial, text: "", synced: "", time: machine.now });
  return names.get(path);
}

export function appendFileSync(target, data) {
  operate();
  const file = typeof target === "number" ? handles.get(target) : create(target);
  const text = String(data);
  const isFull = --machine.room < 0;
  Object.assign(file, { text: file.text + (isFull ? text.slice(0, upTo(text.length - 1)) : text), time: machine.now });
  if (isFull) throw failure("ENOSPC", target);
}

export function writeFileSync(path, data, { flush } = {}) {
  operate();
  const file = Object.assign(create(path), { text: "" });
  appendFileSync(path, data);
  if (!flush) return;
  operate();
  file.synced = file.text;
}

export function openSync(path) {
  operate();
  handles.set(++serial, folders.has(path) ? path : create(path));
  return [...handles.keys()].at(-1);
}

export function fsyncSync(handle) {
  operate();
  const target = handles.get(handle);
  if (typeof target !== "string") target.synced = target.text;
  else {
    for (const path of durableNames.keys()) if (dirname(path) === target) durableNames.delete(path);
    for (const [path, file] of names) if (dirname(path) === target) durableNames.set(path, file);
  }
}

export function renameSync(from, to) {
  operate();
  names.set(to, names.get(from)).delete(from);
  watcher.renamed(to);
}

export function rmSync(path) {
  operate();
  for (const each of [path, ...outside.under(path).map((name) => `${path}/${name}`)]) names.delete(each);
}

export function statSync(path, { throwIfNoEntry = true } = {}) {
  const file = names.get(path);
  if (file || folders.has(path)) {
    const { ino, time, text } = file ?? {};
    return { ino, size: text?.length, ctimeNs: time, mtimeMs: time, isFile: () => !!file, isDirectory: () => !file };
  }
  if (throwIfNoEntry) throw failure("ENOENT", path);
}

export function readFileSync(path, encoding) {
  if (!names.has(path)) throw failure("ENOENT", path);
  return encoding ? names.get(path).text : Buffer.from(names.get(path).text);
}

export function readdirSync(folder, { withFileTypes } = {}) {
  if (!folders.has(folder)) throw failure("ENOENT", folder);
  const inside = [...names.keys(), ...folders].filter((path) => path !== "/" && dirname(path) === folder);
  const entryOf = (path) => ({ name: path.slice(folder.length + 1), ...statSync(path) });
  return inside.map((path) => (withFileTypes ? entryOf(path) : entryOf(path).name));
}

export const existsSync = (path) => names.has(path) || folders.has(path);
export const mkdirSync = addFolder;
export const closeSync = (handle) => handles.delete(handle);
export const copyFileSync = (from, to) => writeFileSync(to, readFileSync(from, "utf8"));
export const linkSync = (from, to) => names.set(to, names.get(from));
export const cpSync = operate;
export const realpathSync = (path) => path;
export const lstatSync = statSync;
export const accessSync = statSync;
export const constants = {};
