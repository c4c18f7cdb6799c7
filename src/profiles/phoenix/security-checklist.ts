const SENSITIVE =
  /(?:^|[_.-])(?:auth|authentication|authorization|session|password|token|permission|admin|payment|login|credential|secret)s?[_.-]/i;

/** What to keep in mind after editing an Elixir file whose name suggests that it guards something. */
export function securityChecklist(path: string): string[] | undefined {
  const name = path.slice(path.lastIndexOf("/") + 1);
  if (!/\.(?:exs?|[hl]?eex)$/.test(name) || !SENSITIVE.test(name)) return undefined;
  return [
    "Authorize in every handle_event: a check in mount does not cover later events.",
    "Do not make atoms from outside input.",
    "Do not pass text that a user can influence to raw/1.",
    "Pin query values with ^, and never interpolate them into SQL.",
  ];
}
