import { expect, onTestFinished } from "vitest";
import { serve } from "../forge/front.ts";
import { lacks } from "../support/programs.ts";
import { jiraStandIn } from "./jira.ts";
import { linearStandIn } from "./linear.ts";
import { SCHEMAS } from "./linear-schema.ts";

const STAND_INS = { linear: linearStandIn, jira: jiraStandIn };

export const TRACKERS = lacks(SCHEMAS) ? [] : Object.keys(STAND_INS);

/**
 * A stand-in on loopback, for one test. `robot` is pawl's account, `member` works on the project, and `guest` and `app`
 * do not. Set `intercept` to `(request, pass) => reply`, to see pawl's requests.
 */
export async function startTracker(kind) {
  const service = { ...STAND_INS[kind](), writes: [], intercept: undefined };
  const { url, close } = await serve((request) => {
    const write = service.writeOf(request);
    if (write) service.writes.push(write);
    const pass = () => service.answer(request);
    return service.intercept ? service.intercept({ ...request, write }, pass) : pass();
  });
  onTestFinished(async () => {
    await close();
    expect(service.faults).toEqual([]);
  });
  return Object.assign(service, { settings: { kind, url }, env: { PAWL_TRACKER_TOKEN: service.tokenOf("robot") } });
}
