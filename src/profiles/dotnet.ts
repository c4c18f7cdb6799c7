import { shellWord } from "../core/run/retry-strategy.ts";
import { FOREIGN } from "./find-projects.ts";
import { type Candidate, figure, type Profile, testChecks } from "./profile.ts";
import type { Project } from "./project.ts";

const CODE = ["**/*.{cs,fs,vb,razor,cshtml,csproj,fsproj,vbproj,props,targets}"];
const PROJECT_FILE = /\.(cs|fs|vb)proj$/;
const HAS_TESTS = /Microsoft\.NET\.Test\.Sdk|<IsTestProject>true|"(xunit|nunit|mstest|tunit)\b/i;

export const dotnet: Profile = {
  name: "dotnet",
  manifests: ["*.sln", "*.slnx"],
  looseFiles: PROJECT_FILE,
  runtime: "dotnet",
  settings: PROJECT_FILE,
  checks,
  affected: {
    runner: /\bdotnet\s/,
    test: /(Tests?|Specs?|Facts)\.(cs|fs|vb)$/,
    source: /\.(cs|fs|vb)$/,
    shared: /\.((cs|fs|vb)proj|props|slnx?)$/,
  },
  errors: [
    {
      rank: "test",
      start: /^ *[Ff]ailed \S.* [[(][<\d][^\])]*s[\])]$/,
      until: /^$/,
      keep: /^(?! +at (System|Xunit|NUnit|Microsoft)\.)/,
    },
    { rank: "tool", start: /(^|: )error [A-Z]{2,6}\d{3,4}: /, until: /^/ },
  ],
  testLines: [
    {
      pattern: /^(Passed|Failed)! +- Failed: +\d+, Passed: +\d+/,
      count: (line) => figure(line, /Failed: +(\d+)/) + figure(line, /Passed: +(\d+)/),
    },
    { pattern: /^No test is available in /, count: () => 0 },
  ],
};

function checks(project: Project): Candidate[] {
  const projects = project.files.filter((path) => PROJECT_FILE.test(path) && !FOREIGN.test(path));
  // A solution of C++ projects is Visual Studio's to build.
  if (project.parent || projects.length === 0) return [];
  const tests = projects.filter((path) => HAS_TESTS.test(project.read(path)) || /\.\w*Tests?\.\w+$/.test(path));
  // Of several solutions, the one with the shortest name is the main one.
  const [solution] = project.files.filter((path) => /^[^/]+\.slnx?$/.test(path)).sort((a, b) => a.length - b.length);
  const each = (command: string, paths: string[]) =>
    paths.map((path) => `dotnet ${command} ${shellWord(path)}`).join(" && ");
  // Under the newer test platform, `dotnet test` takes its target only as an option.
  const option =
    project.read("global.json").includes("Microsoft.Testing.Platform") && (solution ? "--solution" : "--project");
  return [
    { name: "compile", tier: "task", run: each("build", solution ? [solution] : projects), when: CODE },
    ...(tests.length > 0
      ? testChecks(each(option ? `test ${option}` : "test", solution ? [solution] : tests), CODE)
      : []),
  ];
}
