// An `import` of one of Node's modules would also load all that it offers lazily, such as streams.
const { existsSync, readFileSync, writeFileSync } = process.getBuiltinModule("node:fs");
const { createRequire } = process.getBuiltinModule("node:module");
const { fileURLToPath } = process.getBuiltinModule("node:url");
const { Script } = process.getBuiltinModule("node:vm");

const loaded = new Map<string, { exports: unknown }>();

/** V8 refuses the bytecode of another V8, but cannot tell apart two builds of Node that share one. */
const cacheOf = (path: string) => `${path}.${process.version}-${process.platform}-${process.arch}.cache`;

function compile(path: string, cachedData?: Buffer) {
  const source = `(function (exports, require, module, __filename) {${readFileSync(path, "utf8")}\n})`;
  return new Script(source, { filename: path, cachedData });
}

/**
 * `require` for the CommonJS files in `dist`, with the bytecode that the build left beside them. Compiling would take
 * longer than most commands do, and Node 20 has no cache of its own.
 */
export function loadBundle<Exports>(name: string): Exports {
  const requireOther = createRequire(import.meta.url);
  const folder = fileURLToPath(new URL(".", import.meta.url));
  function load(file: string): unknown {
    const known = loaded.get(file);
    if (known) return known.exports;
    const [path, module] = [folder + file, { exports: {} }];
    loaded.set(file, module);
    const script = compile(path, existsSync(cacheOf(path)) ? readFileSync(cacheOf(path)) : undefined);
    const require = (id: string) => (id.startsWith("./") ? load(id.slice(2)) : requireOther(id));
    script.runInThisContext()(module.exports, require, module, path);
    return module.exports;
  }
  return load(name) as Exports;
}

/** For the build. Nothing is cached later, so pawl runs no code from a place where an agent may write. */
export function writeCodeCaches(paths: string[]): void {
  const { setFlagsFromString } = process.getBuiltinModule("node:v8");
  // V8 would otherwise leave out each function that has not run. It accepts a cache only under the flags it was saved with.
  setFlagsFromString("--no-lazy");
  const scripts = paths.map((path) => ({ path, script: compile(path) }));
  setFlagsFromString("--lazy");
  for (const { path, script } of scripts) writeFileSync(cacheOf(path), script.createCachedData());
}
