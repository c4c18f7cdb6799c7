import type { Mask } from "../system/secrets.ts";
import type { Environment, Supervisor } from "../system/supervisor-types.ts";
import type { Selection } from "./results/runners.ts";

export interface CheckContext {
  root: string;
  env: Environment;
  supervisor: Supervisor;
  mask: Mask;
  /** From the root, deleted paths included. */
  changed: readonly string[];
  /** Runs the check whatever `when` says, as the baseline does. */
  everything: boolean;
  log: string;
  timeoutMs: number;
  signal: AbortSignal;
  /** What `setup` starts is left running, and it may install hooks and submodules from inside the sandbox. */
  isSetup?: boolean;
  /** The only tests that matter, with their files from the root. A runner that cannot pick tests runs them all. */
  only?: Selection;
  /** Linters in a package script are skipped. */
  testsOnly?: boolean;
}
