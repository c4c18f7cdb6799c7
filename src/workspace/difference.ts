/** One side of a difference. Where there is no file, both fields are zeros. */
export interface Version {
  mode: string;
  id: string;
}

export interface Difference {
  path: string;
  /** Set for a rename. */
  oldPath?: string;
  before: Version;
  after: Version;
}
