// With PAWL_TEST_CPU=FILE, each test appends a line to FILE: its CPU seconds, its file and its name. It needs Linux.
// The time of a program counts once the test has seen it end.
import { appendFileSync, readFileSync } from "node:fs";
import { beforeEach } from "vitest";

const TICKS_A_SECOND = 100;

/** The user and system time of this process and of its children: fields 14 to 17 of proc_pid_stat(5). */
function cpuSeconds() {
  const fields = readFileSync("/proc/self/stat", "utf8").split(") ")[1].split(" ");
  return fields.slice(11, 15).reduce((sum, ticks) => sum + Number(ticks), 0) / TICKS_A_SECOND;
}

const { PAWL_TEST_CPU } = process.env;
if (PAWL_TEST_CPU) {
  beforeEach(({ task, onTestFinished }) => {
    const before = cpuSeconds();
    onTestFinished(() =>
      appendFileSync(PAWL_TEST_CPU, `${(cpuSeconds() - before).toFixed(2)}\t${task.file.name}\t${task.name}\n`),
    );
  });
}
