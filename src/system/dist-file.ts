import { fileURLToPath } from "node:url";

/** The path of one of pawl's built entries, such as `watchdog.cjs`. The build puts them all in one folder. */
export const distFile = (name: string): string => fileURLToPath(new URL(name, import.meta.url));
