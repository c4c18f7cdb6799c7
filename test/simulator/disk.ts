// Stands in for node:fs. A power cut keeps a file's bytes only if it was synced, and its name only if its folder was.
import { chance, machine, operate, upTo } from "./machine.ts";

/** An entry for each path that was ever asked for. `file` is what it names now, and `durable` what it last synced. */
let entries;
let serial = 0;
/** Called with a path once pawl has renamed a file to it. */
export const watcher = { renamed() {} };

/** Puts in another disk, or an empty one, and gives the one that was there. */
export function mount(disk = new Map([["/", { inside: [], isFolder: true }]])) {
  const before = entries;
  entries = disk;
  return before;
}

function at(path) {
  const known = entries.get(path);
  if (known) return known;
  const slash = path.lastIndexOf("/");
  const parent = at(slash > 0 ? path.slice(0, slash) : "/");
  const entry = { path, name: path.slice(slash + 1), parent, inside: [], isFolder: false, file: null, durable: null };
  entries.set(path, entry);
  parent.inside.push(entry);
  return entry;
}

const newFile = (text) => ({ ino: ++serial, text, synced: text, time: machine.now });
const failure = (code, path) => Object.assign(new Error(`${code}: ${path}`), { code });

export function cutPower() {
  for (const entry of entries.values()) {
    if (entry.file !== entry.durable) entry.file = entry.durable = chance(0.5) ? entry.file : entry.durable;
    const { file } = entry;
    if (!file || file.text === file.synced) continue;
    const { text, synced } = file;
    const safe = text.slice(0, synced.length) === synced ? synced.length : 0;
    file.synced = file.text = chance(0.3) ? synced : text.slice(0, safe + upTo(text.length - safe));
  }
}

/** For people, agents and git, whose writes are whole and lasting, and are no point at which pawl dies. */
export const outside = {
  read: (path) => at(path).file?.text,
  write(path, text) {
    const entry = at(path);
    addFolder(entry.parent);
    machine.now++;
    entry.file = entry.durable = text === undefined ? null : newFile(text);
  },
  /** The texts under a folder by path, without the files and folders in `left`. */
  filesIn(folder, left = []) {
    const files = {};
    const visit = ({ inside }) => {
      for (const entry of inside) {
        if (!entry.file && !entry.isFolder) continue;
        const path = entry.parent.path === folder ? entry.name : entry.path.slice(folder.length + 1);
        if (left.includes(path)) continue;
        if (entry.file) files[path] = entry.file.text;
        else visit(entry);
      }
    };
    visit(at(folder));
    return files;
  },
};

function addFolder(entry) {
  if (entry.isFolder) return undefined;
  entry.isFolder = true;
  return addFolder(entry.parent) ?? entry.path;
}

function create(path) {
  const entry = at(path);
  if (!entry.parent.isFolder) throw failure("ENOENT", path);
  entry.file ??= newFile("");
  return entry.file;
}

function existing(path) {
  const { file } = at(path);
  if (!file) throw failure("ENOENT", path);
  return file;
}

export function appendFileSync(target, data) {
  operate();
  const file = typeof target === "string" ? create(target) : target;
  const text = String(data);
  const isFull = --machine.room < 0;
  file.text += isFull ? text.slice(0, upTo(text.length - 1)) : text;
  file.time = machine.now;
  if (isFull) throw failure("ENOSPC", "write");
}

export function writeFileSync(path, data, { flush } = {}) {
  operate();
  const file = create(path);
  file.text = "";
  appendFileSync(file, data);
  if (flush) fsyncSync(file);
}

/** The handle is the file itself, or a folder's entry. */
export function openSync(path) {
  operate();
  return at(path).isFolder ? at(path) : create(path);
}

export function fsyncSync(handle) {
  operate();
  if (!handle.isFolder) handle.synced = handle.text;
  else for (const entry of handle.inside) entry.durable = entry.file;
}

export function renameSync(from, to) {
  operate();
  at(to).file = existing(from);
  at(from).file = null;
  watcher.renamed(to);
}

export function rmSync(path) {
  operate();
  const remove = (entry) => {
    entry.file = null;
    entry.inside.forEach(remove);
  };
  remove(at(path));
}

export function linkSync(from, to) {
  operate();
  at(to).file = existing(from);
}

class Stats {
  constructor(file) {
    this.file = file;
    this.ino = file?.ino;
    this.size = file?.text.length;
    this.ctimeNs = this.ctimeMs = this.mtimeMs = file?.time;
  }
  isFile() {
    return !!this.file;
  }
  isDirectory() {
    return !this.file;
  }
}

export function statSync(path, { throwIfNoEntry = true } = {}) {
  const { file, isFolder } = at(path);
  if (file || isFolder) return new Stats(file);
  if (throwIfNoEntry) throw failure("ENOENT", path);
}

export function readdirSync(folder, { withFileTypes } = {}) {
  if (!at(folder).isFolder) throw failure("ENOENT", folder);
  return at(folder)
    .inside.filter(isThere)
    .map(({ name, file }) => (withFileTypes ? Object.assign(new Stats(file), { name }) : name));
}

const isThere = ({ file, isFolder }) => isFolder || !!file;

export const readFileSync = (path, encoding) => (encoding ? existing(path).text : Buffer.from(existing(path).text));
export const existsSync = (path) => isThere(at(path));
export const mkdirSync = (path) => addFolder(at(path));
export const closeSync = () => {};
export const copyFileSync = (from, to) => writeFileSync(to, existing(from).text);
export const unlinkSync = rmSync;
export const cpSync = operate;
export const realpathSync = (path) => path;
export const lstatSync = statSync;
export const accessSync = statSync;
export const constants = {};
