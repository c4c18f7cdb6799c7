import { Notifier } from "../../commands/notifier.ts";
import { type StayOptions, stayForIssues } from "../../commands/stay-for-issues.ts";
import type { EpicStatus } from "../../core/epic/status.ts";
import { nameOf } from "../../core/issue-key.ts";
import type { Ending } from "../../core/run/events.ts";
import { initialState } from "../../core/run/initial.ts";
import { describe } from "../../core/run/status.ts";
import { epicFolder } from "../../delivery/epic/cache.ts";
import type { EpicEvent, EpicOptions } from "../../delivery/epic/options.ts";
import { runEpic } from "../../delivery/epic/run-epic.ts";
import type { IssueOptions, IssueOutcome } from "../../delivery/issue/options.ts";
import { runIssue } from "../../delivery/issue/run-issue.ts";
import { assertTemporalInstalled } from "../../fleet/installed.ts";
import { connect } from "../../forge/connect.ts";
import type { Entry } from "../../ledger/entry.ts";
import { findRepository } from "../../workspace/repository.ts";
import { showWaiting } from "../await-person.ts";
import { detach, noteStart } from "../background.ts";
import { epicCommand, fleetHints } from "../epic-commands.ts";
import { exitCodeFor } from "../exit-codes.ts";
import { catchInterrupts } from "../interrupts.ts";
import { printEpicEvent, showEpicEnding, showEpicEvent } from "../show-epic.ts";
import { err, out } from "../terminal.ts";
import { tuneEngine } from "../tune-engine.ts";
import { watchRun } from "../watch-run.ts";

type Flags = EpicOptions & { json?: boolean; temporal?: string; stay?: boolean; detach?: boolean };

type Outcome = { verdict: Ending; status?: EpicStatus };

export async function epic({ json, temporal, stay, detach: isDetached, ...flags }: Flags): Promise<void> {
  if (isDetached) return detach({ json });
  const printer = json ? err : out;
  const interrupts = catchInterrupts();
  const repository = await findRepository(process.cwd(), process.env);
  function onEpicEvent(event: EpicEvent): void {
    (json ? printEpicEvent : showEpicEvent)(event);
    if (event.type === "epic-started") noteStart(epicFolder(repository, flags.epic));
  }

  async function run(forStay?: StayOptions): Promise<Outcome> {
    const options = { ...flags, ...forStay, signal: interrupts.signal, onEpicEvent };
    const { status, resume } = await (temporal ? onFleet(temporal, options) : onThisMachine(options, json));
    if (!status) printer.line(`The epic goes on. To stop it: pawl stop --epic ${flags.epic} --temporal ${temporal}`);
    else {
      await new Notifier(process.env, (text) => err.line(["yellow", "warning: "], text)).endEpic(status);
      if (json) printEpicEvent({ type: "epic-ended", status });
      showEpicEnding(printer, status, resume);
    }
    return { verdict: (status?.verdict ?? "INTERRUPTED") as Ending, status };
  }

  const issuesOf = (outcome?: Outcome) =>
    (outcome?.status?.stories ?? []).filter(({ state }) => state !== "merged" && state !== "pending");
  const staying = { run, issuesOf, onWait: () => showWaiting(printer) };
  // A workflow waits for its decisions in any case.
  const { verdict } = await (stay && !temporal
    ? stayForIssues(await connect(), staying, { signal: interrupts.signal, until: flags.until })
    : run());
  process.exitCode = exitCodeFor(verdict, interrupts);
}

type Followed = { status?: EpicStatus; resume: string };

async function onThisMachine(options: EpicOptions, json?: boolean): Promise<Followed> {
  tuneEngine();
  const resume = epicCommand(options.epic, undefined, options);
  const onStart: EpicOptions["onStart"] = (_, running) => running && noteStart(running.places.store);
  return {
    resume,
    status: await runEpic({ ...options, onStart, runStory: (story) => watchStory(story, json, resume) }),
  };
}

async function onFleet(address: string, options: EpicOptions): Promise<Followed> {
  assertTemporalInstalled();
  const { status, flags = options } =
    (await (await import("../../fleet/follow.ts")).followEpic(address, options)) ?? {};
  // A workflow that was stopped takes no more signals.
  if (status?.verdict === "WAITING" || status?.verdict === "BLOCKED") status.hints.push(...fleetHints(status, address));
  return { status, resume: epicCommand(options.epic, address, flags) };
}

export async function watchStory(
  options: IssueOptions,
  json: boolean | undefined,
  resume: string,
): Promise<IssueOutcome> {
  const { issue } = options;
  let outcome!: IssueOutcome;
  await watchRun(options, { json, label: nameOf(issue), verdict: false }, async (display) => {
    const onEvent = (entry: Entry) => display.onEvent?.(Object.assign({ issue }, entry));
    outcome = await runIssue({ ...options, ...display, branch: options.branch, onEvent });
    const { status = describe(initialState(), false), verdict, reason, hints } = outcome;
    return { ...status, verdict, reason, hints, resume };
  });
  return outcome;
}
