import { type Candidate, figure, type Profile, testChecks } from "./profile.ts";
import type { Project } from "./project.ts";

export const C_CODE = ["**/*.{c,cc,cpp,cxx,h,hh,hpp,hxx}"];
export const C_FILE = /\.(c|cc|cpp|cxx|h|hh|hpp|hxx)$/;
const CODE = [...C_CODE, "**/CMakeLists.txt", "**/*.cmake"];
/** Not `build`, which is the user's and has their options. */
const FOLDER = ".pawl-build";
const HAS_TESTS = /^\s*(enable_testing\s*\(|include\s*\(\s*CTest\b)/im;
const TEST_OPTION = /^\s*option\s*\(\s*((?:\w+_)?(?:BUILD|ENABLE|WITH)_(?:UNIT_?)?TEST(?:S|ING)?|[A-Z\d]+_TESTS?)\s/gim;

export const cmake: Profile = {
  name: "cmake",
  manifests: ["CMakeLists.txt"],
  runtime: "cmake",
  isFallback: true,
  settings: /(^|\/)CMakeLists\.txt$/,
  checks,
  affected: {
    runner: /\bctest\b/,
    test: /(^|\/)(tests?\/.*|test[_-][^/]*|[^/]*[_-](unit)?tests?)\.(c|cc|cpp|cxx)$/,
    source: C_FILE,
    shared: /(^|\/)CMakeLists\.txt$/,
  },
  errors: [
    {
      rank: "test",
      start: /^ *\d+\/\d+ Test +#\d+: .*\*\*\*(?!Skipped|Not Run \(Disabled)/,
      until: /^ +Start +\d+: |^\d+% tests passed/,
    },
    { rank: "tool", start: /^CMake Error\b/, until: /^-- / },
    { rank: "tool", start: /: undefined reference to |^Undefined symbols for /, until: /^\S/ },
  ],
  testLines: [
    { pattern: /^\d+% tests passed, \d+ tests? failed out of/, count: (line) => figure(line, /out of (\d+)/) },
    { pattern: /^No tests were found!/, count: () => 0 },
  ],
};

function checks(project: Project): Candidate[] {
  const top = project.read("CMakeLists.txt");
  if (project.parent || !/^\s*project\s*\(/im.test(top)) return [];
  const options = [...top.matchAll(TEST_OPTION)].map(([, name]) => ` -D${name}=ON`).join("");
  const build = [
    `mkdir -p ${FOLDER} && echo '*' > ${FOLDER}/.gitignore`,
    `cmake -S . -B ${FOLDER}${options}`,
    `cmake --build ${FOLDER} --parallel "$(getconf _NPROCESSORS_ONLN)"`,
  ].join(" && ");
  const hasTests = project.files.some(
    (path) => /CMakeLists\.txt$|\.cmake$/.test(path) && HAS_TESTS.test(project.read(path)),
  );
  return [
    { name: "compile", tier: "task", run: build, when: CODE },
    // CTest builds nothing, and would test the last build.
    ...(hasTests ? testChecks(`${build} && ctest --test-dir ${FOLDER} --output-on-failure`, CODE) : []),
  ];
}
