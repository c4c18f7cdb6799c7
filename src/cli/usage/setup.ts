import { type Define, PLAN } from "./define.ts";

export function setupCommands(command: Define): void {
  command("init", "write what pawl detects as a commented pawl.yaml", "init", "init --add-boxes PLAN.md")
    .option("--print", "print it, and write nothing")
    .option("--add-boxes <plan>", "add a checkbox to each step of a plan that has none")
    .action(async (flags) => (await import("../commands/init.ts")).init(flags));
  command("doctor", "check git, the agents, the checks and the plan", "doctor", "doctor PLAN.md --no-checks")
    .argument("[plan]", PLAN)
    .option("--no-checks", "do not run the project's checks")
    .action(async (plan, flags) => (await import("../commands/doctor.ts")).doctor(plan, flags));
}
