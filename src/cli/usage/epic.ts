import type { Define } from "./define.ts";

export function epicCommand(_command: Define): void {}
