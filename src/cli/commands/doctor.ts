import { runDoctor } from "../../commands/doctor.ts";
import type { DoctorFinding } from "../../commands/doctor-finding.ts";
import { count } from "../../core/count.ts";
import { EXIT_FOR_ERROR } from "../exit-codes.ts";
import { catchInterrupts } from "../interrupts.ts";
import { indented, out, type Piece } from "../terminal.ts";

const MARKS: Record<DoctorFinding["level"], Piece> = {
  fine: ["green", "✓"],
  warning: ["yellow", "!"],
  fault: ["red", "✗"],
};
const MARGIN = " ".repeat(12);

export async function doctor(plan: string | undefined, flags: { checks: boolean }): Promise<void> {
  const interrupts = catchInterrupts();
  let faults = 0;
  let ending = "No faults.";
  await runDoctor({
    plan,
    cwd: process.cwd(),
    env: process.env,
    runChecks: flags.checks,
    signal: interrupts.signal,
    report({ subject, level, text, fixes = [], leavesWorkUnchecked }) {
      if (level === "fault") faults++;
      if (leavesWorkUnchecked) ending = "A run can start, but nothing would check its work.";
      out.line(MARKS[level], ["bold", ` ${subject.padEnd(10)}`], indented(text, MARGIN).trimStart());
      for (const fix of fixes) out.line(MARGIN, ["cyan", "fix: "], fix);
    },
  });
  if (!interrupts.exitCode) out.line(faults > 0 ? `\n${count(faults, "fault")} to fix.` : `\n${ending}`);
  process.exitCode = interrupts.exitCode ?? (faults > 0 ? EXIT_FOR_ERROR.waiting : 0);
}
