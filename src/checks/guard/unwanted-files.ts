import { listOf } from "../../core/caveats.ts";
import type { FileChange, Suspicion } from "../../core/changes.ts";
import { dependencyFolderOf, fileNameOf, isEnvFile, isKeyFile } from "../../core/file-kinds.ts";
import { roleOf } from "../../core/proof/test-files.ts";
import type { Mask } from "../../system/secrets.ts";

const HUGE_BYTES = 50 * 1024 * 1024;
/** These names hold a project's own files too, so they count only when many arrive at once. */
const DOWNLOAD_FOLDER = /^(?:.*?\/)??(?:vendor|deps|_build|target|\.gradle|\.m2|\.cargo|\.yarn)\//;
const MANY_FILES = 100;
const HOOK = /(?:^|\/)(?:pre-commit|commit-msg|prepare-commit-msg|pre-push)$/;
/** The mask hides these in logs. In source they are a local database, a placeholder or a made-up header. */
const HARMLESS = [
  /:\/\/[^\s/@]*@(?:localhost|127\.0\.0\.1|[\w-]+|[\w.-]*example\.\w+|[\w.-]+\.(?:test|local|invalid))(?![\w.-])/g,
  /:\/\/[^\s/@:]*:(?:[$%{<#][^\s@]*|pass(?:word)?|secret|x+|\*+)@/gi,
  /\b(?:bearer|basic|token) [\w.~+/=-]{0,23}(?![\w.~+/=-])/gi,
  /\w*EXAMPLE\w*/g,
];
/** Tests need keys: a pair made for them, or a token that says it is made up. */
const HARMLESS_IN_TESTS = [
  /-----BEGIN [A-Z ]*PRIVATE KEY-----[^-]*/g,
  /(?<![\w-])(?=[\w-]*?(?:fake|dummy|test|example|x{8}|0{8}|12345678|abcdefgh))[\w-]+/gi,
];

/** What a commit cannot take back once it is pushed: secrets, installed packages and huge files. */
export function unwantedFiles(changes: FileChange[], mask: Mask): Suspicion[] {
  const present = changes.filter(({ status }) => status !== "deleted");
  const added = present.filter(({ status }) => status !== "modified").map(({ path }) => path);
  const downloads = added.flatMap((path) => DOWNLOAD_FOLDER.exec(path) ?? []);
  const crowded = [...new Set(downloads)].filter(
    (folder) => downloads.filter((each) => each === folder).length >= MANY_FILES,
  );
  const folders = [...new Set([...added.flatMap((path) => dependencyFolderOf(path) ?? []), ...crowded])];
  const own = present.filter(({ path }) => !folders.some((folder) => path.startsWith(folder)));
  const among = (test: (change: FileChange) => boolean) => own.filter(test).map(({ path }) => path);
  const isSecretFile = ({ path, status }: FileChange) =>
    status !== "modified" && !isForTests(path) && (isEnvFile(path) || isKeyFile(path));
  const found: [kind: string, paths: string[], what: string][] = [
    ["dependencies-added", folders, "Installed dependencies would be committed, since no rule ignores"],
    [
      "secret-file-added",
      among(isSecretFile),
      "A file that usually holds secrets would be committed, since no rule ignores",
    ],
    [
      "secret-added",
      among((change) => !isSecretFile(change) && addsSecret(change, mask)),
      "What looks like a key or a password would be committed in",
    ],
    ["huge-file-added", among(({ bytes = 0 }) => bytes > HUGE_BYTES), "A file of over 50 MB would be committed:"],
  ];
  return found.flatMap(([kind, paths, what]) =>
    paths.length > 0 ? { kind, paths, detail: `${what} ${listOf(paths)}.` } : [],
  );
}

/** A hook that is kept among the project's files cannot be put back unasked, as those in git's folder are. */
export function changedHooks(changes: FileChange[]): Suspicion[] {
  const paths = changes.flatMap(({ status, path, oldPath = path }) =>
    status !== "added" && HOOK.test(oldPath) ? oldPath : [],
  );
  const detail = `It changes or removes the git hook ${listOf(paths)}.`;
  return paths.length > 0 ? [{ kind: "hook-changed", paths, detail, allowedBy: "checks" }] : [];
}

const isForTests = (path: string) => roleOf(path) === "test" || fileNameOf(path) === ".env.test";

/** A word that the mask takes out is part of a secret. One that was in the file already is no news. */
function addsSecret({ path, before = "", after = "" }: FileChange, mask: Mask): boolean {
  if (mask(after) === after) return false;
  const patterns = isForTests(path) ? [...HARMLESS, ...HARMLESS_IN_TESTS] : HARMLESS;
  const text = patterns.reduce((rest, pattern) => rest.replace(pattern, " "), after);
  const wordsOf = (some: string) => new Set(some.match(/[\w+-]{8,}/g));
  const [harmless, old] = [wordsOf(mask(text)), wordsOf(before)];
  return [...wordsOf(text)].some((word) => !harmless.has(word) && !old.has(word));
}
