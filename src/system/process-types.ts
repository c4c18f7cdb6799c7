/** A pid alone may be given to another process; with its start time it names one process of one boot. */
export interface Identity {
  pid: number;
  started: number;
}

export interface ProcessEntry extends Identity {
  parent: number;
  /** The session, or the process group where the system does not show sessions. */
  session: number;
  zombie: boolean;
}

export interface ListedProcess extends ProcessEntry {
  /** Text that holds its variables. Undefined for the instant in which it loads a new program. */
  environment: string | undefined;
}

export interface ProcessTable {
  find(pid: number): ProcessEntry | undefined;
  /** Living processes that started at `since` or later. `firstPid`, handed out a moment ago, narrows the search. */
  list(since: number, firstPid?: number): ListedProcess[];
}
