import { type Candidate, figure, forEachFile, type Profile, testChecks } from "./profile.ts";
import { needs, type Project } from "./project.ts";

const CODE = ["**/*.{rb,rake,erb}"];
const SPEC = /^spec\/.*_spec\.rb$/;
const MINITEST = /^test\/(.*\/)?((test|spec)_(?!helper)[^/]*|[^/]*_test)\.rb$/;
const RAKE_TEST = /\bTestTask\b|\btask\s*\(?\s*(:test\b|test:|["']test["'])/;
const LOAD_TESTS = `-Ilib -Itest -e 'Dir["test/**/{test_*,spec_*,*_test}.rb"].sort.each { |file| require "./#{file}" }'`;
/** Frames in gems explain nothing. */
const OWN = /^(?!.*\/(gems|lib\/ruby)\/)/;

export const ruby: Profile = {
  name: "ruby",
  manifests: ["Gemfile", "*.gemspec"],
  looseFiles: /^(spec|test)\/.*(_spec|_test|\/test_[^/]*)\.rb$|^test\/test_[^/]*\.rb$/,
  runtime: "ruby",
  settings: /(^|\/)(\.rubocop\.yml|Rakefile|Gemfile\.lock|bin\/rails)$/,
  checks,
  remedy: (error) =>
    /Bundler::GemNotFound|bundler: command not found|Could not find /.test(error) ? "bundle install" : undefined,
  // Bootsnap keeps compiled code by size and second.
  buildsBySecond: /\b(rails|rspec)\b/,
  affected: {
    runner: /\b(rspec|rake|rails|ruby)\s/,
    test: /(_spec|_test|(^|\/)(test|spec)_(?!helper)[^/]*)\.rb$/,
    source: /\.(rb|erb)$/,
    shared: /(^|\/)(Gemfile(\.lock)?|\.rspec|(spec|test)\/(\w+_helper\.rb|helper\.rb|support\/.+))$/,
  },
  errors: [
    // RSpec and Minitest
    { rank: "test", start: /^ {2}1\) \S/, follows: /^Failures:$/, until: /^( {2}2\) |\S)/, keep: OWN },
    { rank: "test", start: /^( +\d+\) )?(Failure|Error):$/, until: /^$/, keep: OWN },
    { rank: "tool", start: /^An error occurred while loading /, until: /^(No examples found|Finished in)/, keep: OWN },
    { rank: "tool", start: /^(ruby: )?\S+\.rb:\d+: syntax errors?\b/, until: /^$/ },
    // RuboCop
    { rank: "tool", start: /^\S+:\d+:\d+: [CWEFR]: /, until: /^\S+:\d+:\d+: |^$/ },
    { rank: "general", start: /^\S+:\d+:in [`'].*\([A-Z][\w:]+\)$/, until: /^$/, keep: OWN },
    { rank: "general", start: /^(Could not find (gem )?.* in |bundler: command not found)/, until: /^$/ },
  ],
  testLines: [
    {
      pattern: /^\d+ examples?, \d+ failures?/,
      count: (line) => figure(line, /(\d+) ex/) - figure(line, /(\d+) pending/),
    },
    {
      pattern: /^\d+ runs, \d+ assertions, /,
      count: (line) => figure(line, /(\d+) runs/) - figure(line, /(\d+) skips/),
    },
  ],
};

function checks(project: Project): Candidate[] {
  const isBundled = project.has("Gemfile");
  const exec = isBundled ? "bundle exec " : "";
  const gems = project.files
    .filter((path) => /^(Gemfile(\.lock)?|[^/]+\.gemspec)$/.test(path))
    .map((path) => project.read(path).replace(/^\s*#.*/gm, ""))
    .join("\n");
  const declares = (gem: string) => new RegExp(`["' ]${gem}\\b`).test(gems);
  const found: Candidate[] = [
    { name: "syntax", tier: "task", run: forEachFile("ruby -c"), when: ["**/*.rb"], covers: [] },
  ];

  if (project.has(".rubocop.yml")) {
    const rubocop = `${declares("rubocop") ? exec : ""}rubocop --cache false`;
    found.push({
      name: "lint",
      tier: "phase",
      run: rubocop,
      fix: `${rubocop} -a --force-exclusion {files}`,
      when: ["**/*.{rb,rake,gemspec}"],
      covers: [],
      ...(!declares("rubocop") && needs(project, "rubocop")),
    });
  }
  if (
    project.files.some((path) => SPEC.test(path)) &&
    !/\bminitest\/(autorun|spec)/.test(project.read("spec/spec_helper.rb"))
  ) {
    return [...found, ...testChecks(`${exec}rspec`, CODE, `${exec}rspec {tests}`)];
  }
  if (!project.files.some((path) => SPEC.test(path) || MINITEST.test(path))) return found;
  if (project.has("bin/rails")) return [...found, ...testChecks("bin/rails test", CODE, "bin/rails test {tests}")];
  const run = RAKE_TEST.test(project.read("Rakefile")) ? "rake test" : `ruby ${LOAD_TESTS}`;
  return [...found, ...testChecks(exec + run, CODE)];
}
