import { cleanUpAfterDeath } from "../system/watchdog.ts";

// A signal meant for pawl, as at logout, must not take away the process that cleans up after it.
for (const signal of ["SIGTERM", "SIGINT", "SIGHUP"]) process.on(signal, () => {});

void cleanUpAfterDeath(process.argv.slice(2));
