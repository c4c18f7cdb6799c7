import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import type { EpicStatus } from "../../core/epic/status.ts";
import { byKey, type IssueKey, keyOf } from "../../core/issue-key.ts";
import { readIfPresent, writeDurably } from "../../system/disk.ts";
import { lockHolder } from "../../system/lock.ts";
import type { Repository } from "../../workspace/repository.ts";

const epicsOf = ({ commonDir }: Repository) => join(commonDir, "pawl", "epics");

/** Holds the epic's lock in this clone, and its cache. */
export const epicFolder = (repository: Repository, epic: IssueKey): string => join(epicsOf(repository), String(epic));

const cacheOf = (repository: Repository, epic: IssueKey) => join(epicFolder(repository, epic), "status.json");

/** The cache is only for showing. No run reads it, so the forge always wins. */
export function cacheStatus(repository: Repository, status: EpicStatus): void {
  const path = cacheOf(repository, status.epic);
  const text = JSON.stringify(status);
  if (readIfPresent(path) !== text) writeDurably(path, text);
}

/** The epics that have run in this clone, the highest number first, as pawl last saw them. It writes nothing. */
export function knownEpics(repository: Repository): EpicStatus[] {
  const folder = epicsOf(repository);
  const epics = (existsSync(folder) ? readdirSync(folder) : []).map(keyOf);
  return epics
    .sort((one, other) => byKey(other, one))
    .flatMap((epic) => {
      const status = parse(readIfPresent(cacheOf(repository, epic)));
      if (!status) return [];
      const wasKilled = status.verdict === "RUNNING" && !lockHolder(epicFolder(repository, epic));
      return wasKilled ? { ...status, verdict: "INTERRUPTED" } : status;
    });
}

function parse(text = "null"): EpicStatus | undefined {
  try {
    return JSON.parse(text) ?? undefined;
  } catch {
    return undefined;
  }
}
