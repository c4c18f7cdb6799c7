import type { Define } from "./define.ts";

export function forgeCommands(_command: Define): void {}
