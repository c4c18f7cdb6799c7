import type { Define } from "./define.ts";

export function uiCommand(_command: Define): void {}
