import { type AffectedTests, type Candidate, figure, type Profile, testChecks } from "./profile.ts";
import type { Project } from "./project.ts";

const CODE = ["**/*.{java,kt,kts,scala,groovy,gradle}", "**/pom.xml", "**/src/**/resources/**"];
const TEST_FILE = /(^|\/)src\/(test|\w+Test)\/.*\.(java|kt|scala|groovy)$/;
const GRADLE_FILE = /\.gradle(\.kts)?$/;
/** Leaves out the frames of the test framework and of the platform. */
const OWN = /^(?!\s+at (app\/\/)?(org\.(junit|opentest4j|gradle|apache\.maven)|java\.|jdk\.|sun\.))/;

const affected = (runner: RegExp): AffectedTests => ({
  runner,
  test: TEST_FILE,
  source: /\.(java|kt|scala|groovy)$/,
  shared: /(^|\/)pom\.xml$|\.gradle(\.kts)?$/,
});

export const maven: Profile = {
  name: "maven",
  manifests: ["pom.xml"],
  runtime: "java",
  settings: /(^|\/)mvnw$/,
  checks(project) {
    // A module is built from the top, where the modules that it depends on are in reach.
    if (project.parent) return [];
    const mvn = `${wrapperOr(project, "mvnw", "mvn")} --batch-mode`;
    // Without --fail-at-end, one module's old failure would keep the later modules from being tested.
    return jvmChecks(project, `${mvn} --quiet test-compile`, `${mvn} --fail-at-end test`);
  },
  affected: affected(/\bmvnw?\s/),
  errors: [
    { rank: "test", start: /^(\[ERROR\] )?(?!Tests run)\S+ .*<<< (FAILURE|ERROR)!$/, until: /^(\[|$)/, keep: OWN },
    { rank: "tool", start: /^\[ERROR\] \S+\.(java|kt|scala):\s?[[(]?\d+/, until: /^\[/ },
    { rank: "general", start: /^\[ERROR\] (Failed to execute goal|Plugin \S+ or one)/, until: /^/ },
  ],
  testLines: [
    // The total of a module. The line for each class goes on to give its time.
    {
      pattern: /^(\[\w+\] )?Tests run: \d+, Failures: \d+, Errors: \d+, Skipped: \d+(, Flakes: \d+)?$/,
      count: (line) => figure(line, /run: (\d+)/) - figure(line, /Skipped: (\d+)/),
    },
  ],
};

export const gradle: Profile = {
  name: "gradle",
  manifests: ["settings.gradle", "settings.gradle.kts", "build.gradle", "build.gradle.kts"],
  runtime: "java",
  settings: /(^|\/)gradlew$|\.gradle(\.kts)?$/,
  checks(project) {
    if (project.parent || project.has("pom.xml")) return [];
    // A daemon would be ended with the check, and so save nothing.
    const run = `${wrapperOr(project, "gradlew", "gradle")} --no-daemon --console=plain`;
    const scripts = project.files
      .filter((path) => GRADLE_FILE.test(path))
      .map(project.read)
      .join("\n");
    // Kotlin Multiplatform has no `test` task, and neither it nor Android has `testClasses`.
    if (/\bmultiplatform\b/i.test(scripts)) {
      return jvmChecks(
        project,
        undefined,
        `${run} --continue ${/\bjvm\s*[({]/.test(scripts) ? "jvmTest" : "allTests"}`,
      );
    }
    const isAndroid = /\bandroid\s*\{/.test(scripts);
    return jvmChecks(project, isAndroid ? undefined : `${run} testClasses`, `${run} --continue test`);
  },
  affected: affected(/\bgradlew?\s/),
  errors: [
    { rank: "test", start: /^(?!> Task)\S.* > .* FAILED$/, until: /^$/, keep: OWN },
    { rank: "tool", start: /^e: \S+\.kts?:/, until: /^/ },
    { rank: "general", start: /^\* What went wrong:/, until: /^\* Try/ },
  ],
  testLines: [],
};

function jvmChecks(project: Project, compile: string | undefined, test: string): Candidate[] {
  return [
    ...(compile ? [{ name: "compile", tier: "task" as const, run: compile, when: CODE }] : []),
    ...(project.files.some((path) => TEST_FILE.test(path)) ? testChecks(test, CODE) : []),
  ];
}

/** A wrapper that was committed from Windows has no mode to run it with. */
const wrapperOr = (project: Project, wrapper: string, program: string): string =>
  project.hasProgram(`./${wrapper}`) ? `./${wrapper}` : project.has(wrapper) ? `sh ${wrapper}` : program;
