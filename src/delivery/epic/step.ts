// Temporal's workflow runs this too, so it imports only the core, and the order of its calls is a stored format.
import { decideEpic } from "../../core/epic/decide.ts";
import { named } from "../../core/epic/graph.ts";
import { withRunProgress } from "../../core/epic/states.ts";
import type { EpicAction, EpicEnding, EpicRun, EpicView, Start } from "../../core/epic/view.ts";
import type { IssueKey } from "../../core/issue-key.ts";

/** What differs between an epic on one machine and one on Temporal. */
export interface EpicHost {
  /** `syncForge`, which reads the `changed` stories again. */
  sync(run: EpicRun, changed: IssueKey[]): Promise<EpicView>;
  /** Called before any of the actions is taken. */
  onDecided?(view: EpicView, actions: EpicAction[]): Promise<void>;
  /** It may decline, and is then asked again at the next step. */
  start(view: EpicView, start: Start): Promise<void> | void;
  stop(story: IssueKey): Promise<void> | void;
  note(message: string): void;
}

/** Brings the forge up to date, then starts and stops stories. Gives the ending once nothing more can start. */
export async function stepEpic(host: EpicHost, run: EpicRun, changed: IssueKey[]): Promise<EpicEnding | undefined> {
  const view = withRunProgress(await host.sync(run, changed), run);
  const actions = decideEpic(view, run);
  await host.onDecided?.(view, actions);
  for (const action of actions) {
    if (action.type === "end") return action;
    if (action.type === "stop") await host.stop(action.story);
    else if (action.type === "start") await host.start(view, action);
    else if (action.type === "wait" && action.elsewhere.length > 0) {
      host.note(`Another instance is working on ${named(action.elsewhere)}.`);
    }
  }
  return undefined;
}
