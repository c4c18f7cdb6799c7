import { type Context, Hono } from "hono";
import { bodyLimit } from "hono/body-limit";
import { z } from "zod";
import { resumeLastCommand } from "../commands/last-command.ts";
import { previewDecision } from "../commands/preview-decision.ts";
import { PawlError } from "../core/errors.ts";
import { keyOf } from "../core/issue-key.ts";
import { epicFolder } from "../delivery/epic/cache.ts";
import { recordDecision, withdrawDecision } from "../runner/decisions/record-decision.ts";
import { addressOf } from "../runner/start/plan-paths.ts";
import type { Environment } from "../system/supervisor-types.ts";
import type { DecisionResult, PageDecision } from "./api.ts";
import type { SendJson } from "./json.ts";
import type { PlanIndex } from "./plan-index.ts";

const MAX_BODY_BYTES = 100_000;

const task = z.string();
const answers = z.string().optional();
const MOVE = z.object({ kind: z.enum(["restore", "rewind"]), task });
const DECISION: z.ZodType<PageDecision> = z.discriminatedUnion("kind", [
  z.strictObject({ kind: z.literal("retry"), task, hint: z.string().optional(), answers }),
  z.strictObject({ kind: z.enum(["skip", "split"]), task, answers }),
  z.strictObject({ ...MOVE.shape, answers: z.string() }),
  z.strictObject({ kind: z.literal("revise"), comment: z.string().trim().min(1), answers }),
  z.strictObject({ kind: z.enum(["approve", "stop"]), answers }),
]);
const RESUME = z.strictObject({ command: z.string() });

/** The routes by which the page changes something. */
export function actionRoutes(plans: PlanIndex, send: SendJson, env: Environment): Hono {
  const planOf = (context: Context) => plans.find(context.req.param("plan") ?? "");
  const addressFor = async (context: Context) => ({ ...addressOf(await planOf(context)), env });
  const limit = bodyLimit({
    maxSize: MAX_BODY_BYTES,
    onError: (context) => send(context, { error: "That is over 100 kB.", hints: ["Name a file instead."] }, 413),
  });

  /** The request's command is only compared. What starts is the one that pawl recorded. */
  async function resume(context: Context, folder: string, offered: string | undefined) {
    const { command } = parse(RESUME, await bodyOf(context));
    if (offered === undefined) throw new PawlError("usage", "There is nothing to resume. It may be running already.");
    if (command !== offered) throw new PawlError("usage", `The command that last ran it is now: ${offered}`);
    return send(context, await resumeLastCommand(plans.home, folder));
  }

  return new Hono()
    .post("/plans/:plan/decisions", limit, async (context) => {
      const uptake = await recordDecision(parse(DECISION, await bodyOf(context)), await addressFor(context));
      return send(context, { uptake } satisfies DecisionResult);
    })
    .delete("/plans/:plan/decisions/:id", async (context) =>
      send(context, await withdrawDecision(context.req.param("id"), await addressFor(context))),
    )
    .get("/plans/:plan/preview", async (context) =>
      send(context, await previewDecision(parse(MOVE, context.req.query()), await addressFor(context))),
    )
    .post("/plans/:plan/resume", limit, async (context) => {
      const planPaths = await planOf(context);
      return resume(context, planPaths.store, plans.read(planPaths).view.resume);
    })
    .post("/epics/:epic/resume", limit, async (context) => {
      const key = keyOf(context.req.param("epic"));
      const epic = (await plans.list()).epics.find((each) => each.epic === key);
      return resume(context, epicFolder(plans.home, key), epic?.resume);
    });
}

const bodyOf = (context: Context): Promise<unknown> => context.req.json().catch(() => undefined);

function parse<Value>(schema: z.ZodType<Value>, given: unknown): Value {
  const { data } = schema.safeParse(given);
  if (!data) throw new PawlError("usage", "That is not a decision that the page can make.");
  return data;
}
