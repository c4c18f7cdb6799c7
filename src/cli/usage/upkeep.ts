import type { Define } from "./define.ts";

export function upkeepCommands(_command: Define): void {}
