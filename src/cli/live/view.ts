import type { Status } from "../../core/run/status.ts";
import type { Entry } from "../../ledger/entry.ts";
import { frame, type Moment } from "./frame.ts";
import { showPanel } from "./panels.ts";
import { Scene } from "./scene.ts";

export interface LiveView {
  scene: Scene;
  takeEvent(entry: Entry): void;
  close(): void;
}

/** Shows a run at the foot of the terminal. `statusNow` costs a pass over the tasks, so it is asked only after an event. */
export function openLiveView(statusNow: () => Status, fixed: Pick<Moment, "label" | "maxCost">): LiveView {
  const scene = new Scene(Date.now());
  let status: Status | undefined;
  const close = showPanel((width, now) => {
    status ??= statusNow();
    return frame({ ...fixed, scene, status, width, now });
  });
  return {
    scene,
    close,
    takeEvent(entry) {
      scene.takeEvent(entry);
      status = undefined;
    },
  };
}
