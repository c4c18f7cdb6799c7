import { spawnSync } from "node:child_process";
import { PawlError } from "../../core/errors.ts";
import { editPlan } from "../../runner/decisions/edit-plan.ts";
import { acceptEdits } from "../../runner/decisions/record-decision.ts";
import { canAsk, out } from "../terminal.ts";
import { showDecision } from "./decide.ts";

export async function edit(plan: string | undefined, { accept }: { accept?: boolean }): Promise<void> {
  const uptake = await (accept ? acceptEdits({ plan }) : editPlan({ plan }, openEditor));
  if (uptake === "needless") out.line(accept ? "No edit waits to be accepted." : "The plan is unchanged.");
  else if (uptake === "done") out.line("The edit is in the plan.");
  else showDecision({ kind: "edit" }, uptake);
}

export function openEditor(file: string): void {
  const editor = process.env.VISUAL || process.env.EDITOR || (canAsk() ? "vi" : undefined);
  if (!editor) {
    throw new PawlError("waiting", "There is no terminal and no editor.", "Run: EDITOR=your-editor pawl edit");
  }
  // As in git, the editor is a shell command, and the file is an argument to it.
  const { status } = spawnSync("/bin/sh", ["-c", `${editor} "$1"`, "sh", file], { stdio: "inherit" });
  if (status !== 0) {
    throw new PawlError("usage", `The editor (${editor}) failed.`, `Your edit was not applied. The file is ${file}`);
  }
}
