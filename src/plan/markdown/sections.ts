import { HASHES, type Line } from "./lines.ts";
import { PHASE_STATUS } from "./status.ts";

export interface Section {
  /** Unset for the file as a whole. */
  line?: Line;
  title: string;
  parent?: Section;
  /** The phase that it is, or lies in. */
  phase?: Section;
  /**
   * `criteria`: its boxes are conditions. `checks`: they are if the plan's tasks are plainly elsewhere.
   * `aside`: they are not for an agent at all.
   */
  role: "tasks" | "criteria" | "checks" | "aside";
  isOptional: boolean;
  /** The "Parallel:" section that it is, or lies in. */
  parallel?: Section;
}

const NAMED_PHASE =
  /^\P{L}{0,8}(?:(?:Final )?Phase(?!s)(?: (?:[A-Z]|[IVX]+|\S*\d\S*)\b|:)|(?:Stage|Milestone|Chunk|Week|Sprint) \d)/iu;
const NUMBERED_PHASE = /^(?:\d+[.)]\s|Day \d)/;
const ROLES: [Section["role"], RegExp][] = [
  ["aside", /^(?:out of scope|non-goals|post-completion|open questions|feature matrix)/i],
  // These words may also begin the name of something to build, as in "Legend component".
  [
    "aside",
    /^(?:legend|key|appendix(?: \w{1,3})?|risks?(?: assessment| analysis| register| mitigations?)?)(?:$| ?[:.(&/—–-]| and )/i,
  ],
  ["criteria", /(?:^|\b(?:accept|success|exit|complet|done|quality|verif|valid|release|pass)\S* )criteria\b/i],
  ["criteria", /^acceptance:?$|definition of done|^done when|(?:verification|validation) checklist/i],
  ["checks", /\b(?:criteria|verification|acceptance|validation|success|checklist|self-review)\b/i],
];

export const isNamedPhase = (title: string): boolean => NAMED_PHASE.test(title.slice(0, 100));

export const wholeFile = (): Section => ({ title: "", role: "tasks", isOptional: false });

export const roleOf = (title: string): Section["role"] | undefined =>
  ROLES.find(([, pattern]) => pattern.test(title.replace(/^\P{L}+/u, "")))?.[0];

export function headingText({ text }: Line): string {
  const title = text.replace(HASHES, "").replace(PHASE_STATUS, "").trim();
  return title.replace(/ #{1,6}$/, "").replace(/^\*\*(.*)\*\*$/, "$1");
}

/** The section that `line` starts. The plan's title decides nothing, though it may say "Phase 8" or "checklist". */
export function openSection(line: Line, current: Section, isTitle: boolean): Section {
  let parent = current;
  while (parent.parent && (parent.line?.depth ?? 0) >= line.depth) parent = parent.parent;
  const title = headingText(line);
  const section: Section = { ...parent, line, title, parent };
  if (isTitle) return section;

  const isPhase = isNamedPhase(title) || (NUMBERED_PHASE.test(title) && !parent.phase);
  if (isPhase) section.phase = section;
  const role = roleOf(title);
  // "5. Validation" is a group of tasks, and "5. Success criteria" is not.
  section.role = isNamedPhase(title) || (isPhase && role === "checks") ? "tasks" : (role ?? parent.role);
  section.isOptional ||=
    /^(?:optional|deferred|nice[ -]to[ -]haves?)(?:$|:| tasks| work)|\((?:optional|deferred)\)/i.test(title);
  if (/^parallel(?:$|:| group| tasks| \()/i.test(title)) section.parallel = section;
  else if (isPhase || /^sequential/i.test(title)) section.parallel = undefined;
  return section;
}
