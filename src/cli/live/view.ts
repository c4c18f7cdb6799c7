import type { Status } from "../../core/run/status.ts";
import type { Entry } from "../../ledger/entry.ts";
import { type FrameInput, frame } from "./frame.ts";
import { LiveState } from "./live-state.ts";
import { showPanel } from "./panels.ts";

export interface LiveView {
  liveState: LiveState;
  takeEvent(entry: Entry): void;
  close(): void;
}

/** Shows a run at the foot of the terminal. `statusNow` costs a pass over the tasks, so it is asked only after an event. */
export function openLiveView(statusNow: () => Status, fixed: Pick<FrameInput, "label" | "maxCost">): LiveView {
  const liveState = new LiveState(Date.now());
  let status: Status | undefined;
  const close = showPanel((width, now) => {
    status ??= statusNow();
    return frame({ ...fixed, liveState, status, width, now });
  });
  return {
    liveState,
    close,
    takeEvent(entry) {
      liveState.takeEvent(entry);
      status = undefined;
    },
  };
}
