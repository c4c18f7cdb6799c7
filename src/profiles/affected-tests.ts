import { posix } from "node:path";
import type { Check } from "../core/checks.ts";
import { FOREIGN } from "./find-projects.ts";
import { isManifest, type Profile } from "./profile.ts";
import { PROFILES } from "./profiles.ts";
import { foldersAbove } from "./project.ts";

type Paths = readonly string[];
type Read = (path: string) => string;

/** The tests among `files` that a change calls for, by names or by imports. All paths are from the root. */
export function affectedTests(check: Check, changed: Paths, files: Paths, read: Read = () => ""): string[] {
  const within = posix.join(check.dir ?? ".", "/").replace(/^\.\/$/, "");
  const own = files.filter((path) => path.startsWith(within) && !FOREIGN.test(path));
  const touched = changed.filter((path) => path.startsWith(within));
  return [...new Set(profilesOf(check).flatMap((profile) => affectedIn(profile, touched, own, read)))].sort();
}

/** A check of the user's own follows every profile's rules, unless its command names a runner. */
function profilesOf({ profile, run }: Check): readonly Profile[] {
  const chosen = PROFILES.filter(({ name, affected }) => (profile ? name === profile : affected.runner.test(run)));
  return chosen.length > 0 ? chosen : PROFILES;
}

function affectedIn(profile: Profile, changed: Paths, files: Paths, read: Read): string[] {
  const { test, source, shared, byFolder, withImporters } = profile.affected;
  const tests = files.filter((path) => test.test(path));
  const homes = new Set(files.filter((path) => isManifest(profile, path)).map(posix.dirname));
  const homeOf = (path: string) => foldersAbove(path).find((dir) => homes.has(dir)) ?? ".";
  const key = (path: string, subject: string) => `${homeOf(path)}\0${subject}`;
  const subject = byFolder ? posix.dirname : subjectOf;

  const tested = new Set(tests.map((path) => key(path, subject(path))));
  const wanted = new Set<string>();
  const wholeProjects = new Set<string>();
  for (const path of changed) {
    if (test.test(path) && !byFolder) continue;
    if (shared.test(path)) wholeProjects.add(homeOf(path));
    else if (source.test(path)) {
      // A file with no test of its own is usually tested through the module that its folder is named after.
      const own = key(path, subject(path));
      wanted.add(tested.has(own) || byFolder ? own : key(path, subjectOf(posix.dirname(path))));
    }
  }
  const imported = changed.filter((path) => source.test(path) && !test.test(path)).map(posix.dirname);
  for (const dir of withImporters?.(imported, files, read) ?? []) wanted.add(key(`${dir}/file`, dir));
  const edited = new Set(changed);
  return tests
    .filter(
      (path) =>
        edited.has(path) ||
        wanted.has(key(path, subject(path))) ||
        foldersAbove(path).some((dir) => wholeProjects.has(dir)),
    )
    .map((path) => (byFolder ? `${posix.dirname(path)}/` : path));
}

/** `cart` for cart.ex, cart_test.exs, test_cart.py, CartTest.php and Cart.spec.tsx alike. */
const subjectOf = (path: string): string =>
  posix
    .parse(path)
    .name.replace(/^test[_-]|[._-](test|spec)$|(?<=.)Tests?$|\.html$/g, "")
    .toLowerCase();
