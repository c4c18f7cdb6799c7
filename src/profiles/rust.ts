import { type Candidate, figure, type Profile, testChecks } from "./profile.ts";
import { needs, type Project } from "./project.ts";

const CODE = ["**/*.rs", "**/Cargo.{toml,lock}"];
/** The last part of a test's path, or the item that a doc test belongs to. */
const TEST = String.raw`^test (?:\S+ - )?(?:\S*::)?([^\s:]*?)(?: ?\(line \d+\))?(?: - [a-z ]+)? \.\.\. `;

export const rust: Profile = {
  name: "rust",
  manifests: ["Cargo.toml"],
  settings: /(^|\/)\.?clippy\.toml$/,
  checks,
  affected: {
    runner: /\bcargo\s/,
    test: /(^|\/)tests\/[^/]+\.rs$/,
    source: /\.rs$/,
    shared: /(^|\/)(Cargo\.toml|src\/lib\.rs)$/,
  },
  errors: [
    { rank: "test", start: /^---- .+ stdout ----$/, until: /^(failures:|stack backtrace:)/ },
    { rank: "tool", start: /^ *--> \S+:\d+/, follows: /^error(\[E\d+\])?: /, until: /^$/ },
    { rank: "tool", start: /^error: (failed to (get|load|parse|select|download|run custom)|no matching package)/ },
    { rank: "tool", start: /^Diff in \S+/ },
    { rank: "general", start: /^thread '.*' .*panicked at /, until: /^(stack backtrace:|$)/ },
  ],
  testLines: [
    { pattern: new RegExp(`${TEST}ignored`), is: "skipped" },
    { pattern: new RegExp(`${TEST}(?:ok|FAILED)`), is: "ran" },
    { pattern: /^test result: /, count: (line) => figure(line, /(\d+) passed/) + figure(line, /(\d+) failed/) },
  ],
};

function checks(project: Project): Candidate[] {
  if (isMember(project)) return [];
  const manifest = project.read("Cargo.toml");
  const scope = isWorkspace(project) ? " --workspace" : "";
  const found: Candidate[] = [];

  // `cargo fmt` takes no list of files, and rustfmt follows `mod` lines: both would rewrite what the task never touched.
  const manifests = [manifest, ...project.children.map((member) => member.read("Cargo.toml"))].join("\n");
  const rustfmt = `rustfmt --edition ${/^edition\s*=\s*["'](\d+)/m.exec(manifests)?.[1] ?? 2015} --config skip_children=true`;
  const [run, fix] = [`${rustfmt} --check {files}`, `${rustfmt} {files}`];
  found.push({ name: "format", tier: "task", run, fix, when: ["**/*.rs"], covers: [], ...needs(project, "rustfmt") });
  found.push({ name: "compile", tier: "task", run: `cargo check${scope} --all-targets`, when: CODE });
  const usesClippy = manifest.includes("lints.clippy") || project.has("clippy.toml") || project.has(".clippy.toml");
  if (usesClippy) {
    found.push({
      name: "clippy",
      tier: "phase",
      run: `cargo clippy${scope} --all-targets`,
      when: CODE,
      covers: [],
      ...needs(project, "cargo-clippy"),
    });
  }
  return [...found, ...testChecks(`cargo test${scope}`, CODE)];
}

const isWorkspace = (project: Project): boolean => /^\[workspace[\].]/m.test(project.read("Cargo.toml"));

function isMember(project: Project): boolean {
  const { parent } = project;
  return parent !== undefined && !isWorkspace(project) && (isWorkspace(parent) || isMember(parent));
}
