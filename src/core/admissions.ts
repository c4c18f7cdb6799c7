const MOST = 5;
const MAX_LENGTH = 300;
/** A summary is at the end of a reply, and a reply can be very long. */
const READ = 20_000;

const WORK = String.raw`(?:writ|wrote|add|run|ran|test|verif|check|implement|finish|complet|handl|cover|updat|fix|get|reproduc|confirm|tr[yi]|wir|buil|validat|address|migrat|document|manag)\w*`;
const DID_NOT =
  "(?:did ?n[o']t|have ?n[o']t|could ?n[o']t|can ?n[o']t|can't|(?:was|were|am)(?: ?n[o']t | un)able to|never|failed to)";

/** How agents say, in English, that they left something out. The first is the form that the work prompt asks for. */
const ADMISSIONS = [
  /^not done:(?!\W*(?:none|nothing|n\/a)?\W*$)/i,
  new RegExp(String.raw`(?:^|\b(?:I|we|but|and|so) )${DID_NOT} (?:\w+ly |yet |been able to )?${WORK}`, "i"),
  /\b(?:I|we)(?:'ve| have| had to| just| also)? (?:skip(?:ped)?|stub(?:bed)?|hard-?coded?|faked?|disabled?|comment(?:ed)? out|left out|omit(?:ted)?|guess(?:ed)?|assumed?)\b/i,
  /\b(?:is|are|remains?|left (?:it|them|\w+))(?: still)? (?:untested|unverified|unimplemented|unfinished|incomplete)\b/i,
  /\b(?:is|are|was|were|has|have) ?n[o']t (?:yet )?(?:been )?(?:implemented|tested|verified|run|wired|finished)\b/i,
  /\b(?:is|are|as|left)(?: still| just| only)? an? (?:stub|placeholder|TODO)\b/i,
  /\b(?:no tests? (?:were|was) (?:added|written|run)|(?:added|wrote) no tests?)\b/i,
];

/** The sentences of a reply that own up to a gap in the work. They are shown to readers, and decide nothing. */
export function admissionsIn(reply: string): string[] {
  const prose = reply
    .slice(-READ)
    .split(/^ *```.*$/m)
    .filter((_, index) => index % 2 === 0);
  const sentences = prose
    .flatMap((text) => text.split("\n"))
    .map((line) => line.replaceAll("**", "").replace(/^[\s>*`+-]*(?:\d+\. |PAWL: *[A-Z]+:?)?\s*/, ""))
    .flatMap((line) => (/^not done:/i.test(line) ? line : line.split(/(?<=[.!?]) +/)))
    .map((sentence) => sentence.trim());
  const found = sentences.filter((sentence) => ADMISSIONS.some((form) => form.test(sentence.replaceAll("’", "'"))));
  return [...new Set(found)]
    .slice(0, MOST)
    .map((sentence) => (sentence.length > MAX_LENGTH ? `${sentence.slice(0, MAX_LENGTH)}…` : sentence));
}
