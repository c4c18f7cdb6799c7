/** Folders that hold tests and what they need, such as `src/test/`, `Cart.Tests/` or `__snapshots__/`. */
const TEST_FOLDER =
  /(?:^|\/)(?:_*(?:tests?|specs?|fixtures?|snapshots?|mocks?)_*|test[-_]?(?:data|cases|files|utils?|helpers?|support)|(?:unit|integration|functional|e2e)[-_]?tests?|e2e|golden|cassettes|[a-z]+Test|Tests?|[\w.]+\.(?:\w*Tests?|Specs?))\//;
const TEST_NAME =
  /(?:[._-](?:tests?|specs?|test-d|cy)|[a-z\d](?:Tests?|Spec|IT))\.[^/]+$|(?:^|\/)(?:tests?[._-][^/]*|conftest\.py)$|\.(?:snap|golden|ambr|bats|feature)$/;
/** What a runner loads before the tests. */
const TEST_SETUP = /(?:^|\/)(?:(?:jest|vitest)\.setup|setupTests|spec_helper)\.\w+$/;

const PROSE =
  /\.(?:md|mdx|markdown|rst|adoc)$|^docs?\/|(?:^|\/)(?:README|CHANGE(?:S|LOG)|HISTORY|NEWS|LICEN[CS]E|COPYING|NOTICE|AUTHORS|CONTRIBUTORS)[^/.]*(?:\.txt)?$|(?:^|\/)(?:changelog|newsfragments|changes)(?:\.d)?\/[^/]+\.(?:txt|feature|bugfix|misc)$/i;
/** How the project is built, installed and checked. Installed dependencies match it, so it is never swapped. */
const TOOLING =
  /(?:^|\/)(?:\.[^/]+(?:\/|$)|(?:package(?:-lock)?|composer|deno|[jt]sconfig[\w.-]*|biome)\.jsonc?$|[^/]*\.(?:lock|lockb|gemspec|csproj|sln|gradle(?:\.kts)?)$|[^/]*\.config\.[cm]?[jt]s$|(?:pnpm-[a-z]+\.yaml|pawl\.yaml|pyproject\.toml|setup\.(?:py|cfg)|(?:tox|pytest|mypy)\.ini|requirements[^/]*\.(?:txt|in)|Pipfile|Cargo\.toml|go\.(?:mod|sum)|mix\.exs|Gemfile|Rakefile|pom\.xml|phpunit\.xml[^/]*|CMakeLists\.txt|Makefile|[jJ]ustfile|Taskfile\.ya?ml|Dockerfile)$)/;

/** Source by its place, whatever its name: Maven's `src/main/java/mock/TypeSpec.java`, or Angular's `src/app/app.config.ts`. */
const SOURCE_PLACE =
  /(?:^|\/)src\/(?:main\/(?:java|kotlin|scala|groovy)\/|(?:app\/|config\/)?(?!vite|jest|webpack|eslint)[^/]+\.config\.[cm]?[jt]s$)/;

export type FileRole = "test" | "source" | "prose" | "tooling";

/** A test's files are the tests, and their helpers, fixtures, snapshots and golden files. */
export function roleOf(path: string): FileRole {
  const place = path.search(SOURCE_PLACE);
  if (place >= 0 && !TEST_FOLDER.test(path.slice(0, place + 1)) && !PROSE.test(path)) return "source";
  const isInTestFolder = TEST_FOLDER.test(path);
  if (TOOLING.test(path) && !/(?:fixtures?|testdata|snapshots)_*\//.test(path)) return "tooling";
  // A Spec Kit feature's documents are under `specs/`.
  if (PROSE.test(path) && (!isInTestFolder || /^specs?\/|README/i.test(path))) return "prose";
  return isInTestFolder || TEST_NAME.test(path) || TEST_SETUP.test(path) ? "test" : "source";
}
