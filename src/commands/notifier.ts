import { closeSync, openSync } from "node:fs";
import { join } from "node:path";
import { stripVTControlCharacters } from "node:util";
import type { EpicStatus } from "../core/epic/status.ts";
import type { Status } from "../core/run/status.ts";
import { epicFolder } from "../delivery/epic/cache.ts";
import type { Entry } from "../ledger/entry.ts";
import { readHistory } from "../ledger/read.ts";
import { type Channel, channelsOf } from "../notify/channels.ts";
import { isProgress, type Notice, noticeOfEnd, noticeOfEpic, noticeOfError, noticeOfEvent } from "../notify/notice.ts";
import { digest, readPin } from "../runner/files/pins.ts";
import type { PlanPaths } from "../runner/start/plan-paths.ts";
import { readSettings } from "../settings/read.ts";
import { makeFolder, readIfPresent, syncFolder } from "../system/disk.ts";
import { withoutForgeToken } from "../system/environment.ts";
import { type Mask, secretMask } from "../system/secrets.ts";
import type { Environment } from "../system/supervisor-types.ts";
import { findRepository } from "../workspace/repository.ts";

const TIMEOUT_MS = 10_000;
const MAX_LENGTH = 1500;

interface Run {
  places: PlanPaths;
  status(): Status;
}

/** Tells a person when a run blocks, waits or ends. No method throws, and none holds the run up. */
export class Notifier {
  readonly #env: Environment;
  readonly #mask: Mask;
  readonly #warn: (text: string) => void;
  #run?: Run;
  #channels: Channel[] = [];
  #occasions?: Notice["event"][];
  #progress = "";
  #queue = Promise.resolve();

  constructor(env: Environment, warn: (text: string) => void) {
    this.#env = withoutForgeToken(env);
    this.#mask = secretMask(env);
    this.#warn = warn;
  }

  /** `started` is the run's first event. It names the pinned settings, which no agent can have edited. */
  begin(run: Run, started: Entry | undefined): void {
    this.#run = run;
    this.#guard(() => {
      const pin = settingsOf(started) ?? null;
      this.#configure(readPin(run.places, pin));
      if (this.#channels.length > 0) this.#catchUp(readHistory(run.places).entries, pin);
    });
  }

  takeEvent(entry: Entry): void {
    if (isProgress(entry)) this.#progress = entry.sum;
    this.#tell(({ status }) => noticeOfEvent(entry, status));
  }

  /** Resolves once all is sent or given up. */
  end(outcome: Status | Error): Promise<void> {
    const progress = this.#progress;
    this.#tell(({ status }) =>
      outcome instanceof Error ? noticeOfError(status(), progress, outcome.message) : noticeOfEnd(outcome, progress),
    );
    return this.#queue;
  }

  /** Tells of an epic's end, by the settings of the checkout. */
  async endEpic(status: EpicStatus): Promise<void> {
    try {
      const checkout = await findRepository(process.cwd(), this.#env);
      this.#configure(readIfPresent(join(checkout.root, "pawl.yaml")));
      const notice = noticeOfEpic(status);
      if (!notice || this.#channels.length === 0 || this.#occasions?.includes(notice.event) === false) return;
      await this.#send(
        { store: epicFolder(checkout, status.epic), planPath: status.url, root: checkout.root },
        this.#channels,
        notice,
      );
    } catch (error) {
      this.#complain("A", error);
    }
  }

  #configure(settingsText: string | undefined): void {
    const settings = readSettings(settingsText).notify ?? {};
    this.#channels = channelsOf(settings, { env: this.#env, mask: this.#mask, timeoutMs: TIMEOUT_MS });
    this.#occasions = settings.on;
  }

  /** A crash may have come between a block and its notice. What came before these settings is not news. */
  #catchUp(entries: Entry[], pin: string | null): void {
    this.#progress = entries.findLast(isProgress)?.sum ?? "";
    const before = entries.findLastIndex((entry) => entry.type === "run-ended");
    let isOwed = false;
    for (const entry of entries.slice(before + 1)) {
      if (entry.type === "run-started") isOwed = settingsOf(entry) === pin;
      if (isOwed && entry.type === "task-blocked") this.#tell(({ status }) => noticeOfEvent(entry, status));
    }
  }

  #tell(noticeOf: (run: Run) => Notice | undefined): void {
    const [run, channels] = [this.#run, this.#channels];
    if (!run || channels.length === 0) return;
    this.#guard(() => {
      const notice = noticeOf(run);
      if (!notice || this.#occasions?.includes(notice.event) === false) return;
      this.#queue = this.#queue
        .then(() => this.#send(run.places, channels, notice))
        .catch((error) => this.#complain("A", error));
    });
  }

  async #send(
    { store, planPath, root }: Pick<PlanPaths, "store" | "planPath" | "root">,
    channels: Channel[],
    { key, ...notice }: Notice,
  ): Promise<void> {
    if (!claim(join(store, "notified"), digest(key))) return;
    const clean = (text: string) =>
      this.#mask(stripVTControlCharacters(text).replace(/[^\P{Cc}\n]/gu, " ")).slice(0, MAX_LENGTH);
    const message = { ...notice, title: clean(notice.title), message: clean(notice.message), plan: planPath, root };
    await Promise.all(
      channels.map(({ name, send }) => send(message).catch((error) => this.#complain(`The ${name}`, error))),
    );
  }

  #guard(act: () => void): void {
    try {
      act();
    } catch (error) {
      this.#complain("A", error);
    }
  }

  #complain(which: string, error: unknown): void {
    this.#warn(`${which} notification failed: ${error instanceof Error ? error.message : error}`);
  }
}

const settingsOf = (entry?: Entry) => (entry?.type === "run-started" ? entry.data.settings : undefined);

/** True for the first caller ever. It is on disk before anything is sent, so that no crash can send a notice twice. */
function claim(folder: string, name: string): boolean {
  makeFolder(folder);
  try {
    closeSync(openSync(join(folder, name), "wx"));
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === "EEXIST") return false;
    throw error;
  }
  syncFolder(folder);
  return true;
}
