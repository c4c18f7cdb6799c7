import { existsSync } from "node:fs";
import { join } from "node:path";
import type { Suspicion } from "../../core/changes.ts";
import { filesToCreate } from "../../plan/files-to-create.ts";
import { repositoryFiles } from "../../profiles/repository-files.ts";
import type { RunContext } from "../context.ts";

/** The files that these tasks say to create, and that do not exist. A plan may give a path from a package's folder. */
export async function missingFiles({ managed, repository, env }: RunContext, tasks: string[]): Promise<Suspicion[]> {
  const named = tasks.flatMap((id) => managed.task(id) ?? []).flatMap(filesToCreate);
  const elsewhere = named.filter((path) => !existsSync(join(repository.root, path)));
  const all = elsewhere.length > 0 ? await repositoryFiles(repository.root, env) : [];
  return elsewhere
    .filter((path) => !all.some((file) => file.endsWith(`/${path}`)))
    .map((path) => ({
      kind: "file-missing",
      paths: [],
      detail: `The task says to create ${path}, which does not exist.`,
    }));
}
