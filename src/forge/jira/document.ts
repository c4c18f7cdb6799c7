/** A node of the Atlassian Document Format, in which Jira keeps descriptions and comments. */
export interface DocumentNode {
  type: string;
  text?: string;
  attrs?: Record<string, unknown>;
  marks?: Mark[];
  content?: DocumentNode[];
}

export interface Mark {
  type: string;
  attrs?: { href?: string };
}
