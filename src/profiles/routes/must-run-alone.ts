import type { PlanTask } from "../../core/plan.ts";
import type { Route } from "./route-types.ts";

const SUBJECTS =
  /(?<![a-z])(schemas?|migrat(e|ions?)|security|auth|authenticat\w+|authori[sz]\w+|passwords?|credentials?|permissions?|csrf|oauth)(?![a-z])/i;

/** Whether a task touches a schema or a migration, or concerns security. A pipeline says itself what may overlap. */
export function mustRunAlone({ title, tags, files, artifacts }: PlanTask, route?: Pick<Route, "name">): boolean {
  return !artifacts && SUBJECTS.test([title, ...tags, ...files, route?.name].join(" "));
}
