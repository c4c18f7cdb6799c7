import { runWatchdog } from "../system/watchdog.ts";

// A signal meant for pawl, as at logout, must not take away the process that cleans up after it.
for (const signal of ["SIGTERM", "SIGINT", "SIGHUP"]) process.on(signal, () => {});

await runWatchdog(process.stdin);
