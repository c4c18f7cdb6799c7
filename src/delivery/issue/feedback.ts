import type { Decision } from "../../core/run/events.ts";
import type { Ci, Pull, Review } from "../../forge/forge.ts";
import { clipped, paragraphs } from "../../prompts/text.ts";
import { headRef } from "./branch.ts";
import type { AtOrigin } from "./reconcile.ts";
import { pause, retryWhileForgeDown, type Stop, type Story, stop } from "./story.ts";

const MOST_COMPLAINT = 12_000;
/** How many pauses a CI that may exist gets, to show itself on a commit. */
const GRACE_POLLS = 8;

type Repair = Extract<Decision, { kind: "repair" }>;

/** `changed`: the pull request was merged, closed or pushed to. */
export type Feedback = "passed" | "changed" | Repair | Stop;

/** Waits until CI and the reviewers have had their say on `head`. `answered` has the keys of earlier repairs. */
export async function awaitFeedback(
  story: Story,
  origin: AtOrigin,
  pull: Pull,
  head: string,
  answered: Set<string>,
): Promise<Feedback> {
  const { forge, remote, timing, note } = story;
  const ref = headRef(pull.branch);
  const since = Date.now();
  let grace: number | undefined;

  async function look(): Promise<Feedback | undefined> {
    const now = await forge.pull(pull.number);
    // The forge's idea of the head can lag behind pawl's own push.
    if (now.state !== "open" || (now.head !== head && (await remote.list(ref))[ref] !== head)) return "changed";
    const review = reviewRepair(await forge.reviews(pull.number), answered);
    if (review) return review;

    const { state, failures } = await forge.ci(head);
    if (state === "green") return "passed";
    if (state === "red") {
      if (!answered.has(`ci ${head}`)) return ciRepair(head, failures);
      return stop(
        "BLOCKED",
        `CI is red on ${pull.url}, and its repair changed nothing.`,
        "Push a fix, or run CI again.",
      );
    }
    if (state === "none") {
      grace ??= await graceFor(story, origin, answered);
      if (Date.now() - since >= grace && grace < timing.ci) return "passed";
    }
    if (Date.now() - since < timing.ci) return undefined;
    return stop("INCOMPLETE", `CI has not finished on ${pull.url}`, "Run the same command to go on waiting.");
  }

  for (let looks = 0; ; looks++) {
    const feedback = await retryWhileForgeDown(story, look);
    if (feedback === "passed" && grace && Date.now() - since >= grace)
      note("No CI has reported, so pawl's own checks stand.");
    if (feedback) return feedback;
    if (looks === 0) note(`Waiting for CI on ${head.slice(0, 7)}.`);
    await pause(story, Math.min(timing.poll, 1000 * 2 ** looks));
  }
}

/** A commit with no CI looks just like one whose CI has not begun, so other commits and the files must tell. */
async function graceFor({ forge, git, timing }: Story, { baseTip, record }: AtOrigin, answered: Set<string>) {
  const hadCi = async (commit?: string) => commit !== undefined && (await forge.ci(commit)).state !== "none";
  const earlier = record?.facts.verified;
  if ([...answered].some((key) => key.startsWith("ci ")) || (await hadCi(earlier))) return timing.ci;
  if (earlier) return 0;
  const triggers = ["grep", "-qwE", "push|pull_request", "HEAD", "--", ".github/workflows", ".gitea/workflows"];
  const mayExist = (await git.attempt(triggers)).code === 0 || (await hadCi(baseTip));
  return mayExist ? GRACE_POLLS * timing.poll : 0;
}

function ciRepair(head: string, failures: Ci["failures"]): Repair {
  const share = Math.floor(MOST_COMPLAINT / failures.length);
  const reports = failures.map(({ name, detail, url }) => paragraphs(`${name} failed. ${url}`, detail.slice(-share)));
  return {
    kind: "repair",
    key: `ci ${head}`,
    title: `Make CI pass again after ${head.slice(0, 7)}`,
    complaint: paragraphs(...reports),
  };
}

/** One repair for all the reviews that have had none. An approval withdraws its author's earlier ones. */
function reviewRepair(reviews: Review[], answered: Set<string>): Repair | undefined {
  const seen = new Set([...answered].flatMap((key) => (key.startsWith("reviews ") ? key.split(" ") : [])));
  const approvedAt = new Map(
    reviews.flatMap(({ author, verdict }, at) => (verdict === "approved" ? [[author, at]] : [])),
  );
  const open = reviews.filter(
    ({ id, author, body, notes }, at) =>
      at > (approvedAt.get(author) ?? -1) && !seen.has(String(id)) && (body.trim() || notes.length > 0),
  );
  if (open.length === 0) return undefined;
  const said = open.flatMap(({ author, body, notes }) => [
    `${author} reviewed the pull request. ${body}`.trim(),
    ...notes.map(({ path, line, body: note }) => `${path}${line ? `:${line}` : ""}: ${note}`),
  ]);
  return {
    kind: "repair",
    key: `reviews ${open.map(({ id }) => id).join(" ")}`,
    title: "Address the review of the pull request",
    complaint: clipped(paragraphs(...said), MOST_COMPLAINT, "the pull request"),
  };
}
