import { readFile } from "node:fs/promises";
import { join } from "node:path";
import type { HttpBindings } from "@hono/node-server";
import { type Context, Hono } from "hono";
import { bodyLimit } from "hono/body-limit";
import { etag } from "hono/etag";
import { z } from "zod";
import { changedFiles } from "../commands/changes.ts";
import { PawlError } from "../core/errors.ts";
import { recordDecision } from "../runner/decisions/record-decision.ts";
import type { PlanPaths } from "../runner/start/plan-paths.ts";
import { distFile } from "../system/dist-file.ts";
import { secretMask } from "../system/secrets.ts";
import type { Environment } from "../system/supervisor-types.ts";
import { requireOwnPage, securityHeaders } from "./access.ts";
import type { ApiError, DecisionResult, PageDecision, TaskChanges, Text } from "./api.ts";
import { readLog } from "./logs.ts";
import { pageHtml } from "./page-html.ts";
import type { PlanIndex } from "./plan-index.ts";
import { stepsOf } from "./steps.ts";
import { cutDiffs, visible } from "./text.ts";

const MAX_DECISION_BYTES = 100_000;
const ASSETS = { "ui-page.js": "text/javascript", "ui-page.css": "text/css" };

const DECISION: z.ZodType<PageDecision> = z.discriminatedUnion("kind", [
  z.strictObject({ kind: z.literal("retry"), task: z.string(), hint: z.string().optional() }),
  z.strictObject({ kind: z.literal("skip"), task: z.string() }),
  z.strictObject({ kind: z.literal("revise"), comment: z.string().trim().min(1) }),
  z.strictObject({ kind: z.literal("approve") }),
  z.strictObject({ kind: z.literal("stop") }),
]);

export function routes(plans: PlanIndex, token: string, env: Environment) {
  const mask = secretMask(env);
  const encode = (value: unknown) =>
    JSON.stringify(value, (_, each) => (typeof each === "string" ? mask(visible(each)) : each));
  const json = (context: Context, body: string, status: 200 | 400 | 413 | 500 = 200) =>
    context.body(body, status, { "Content-Type": "application/json" });
  const refuse = (context: Context, refusal: ApiError, status: 400 | 413 | 500) =>
    json(context, encode(refusal), status);
  const planOf = (context: Context) => plans.find(context.req.param("plan") ?? "");
  const addressOf = ({ address, root }: PlanPaths) => ({ plan: join(root, address), cwd: root, env });
  async function changesFor(context: Context): Promise<TaskChanges> {
    const { task = "", attempt } = context.req.query();
    const query = { ...addressOf(await planOf(context)), attempt: attempt ? Number(attempt) : undefined };
    const { shown = [], notes } = await changedFiles(task, query);
    return { files: cutDiffs(shown), notes };
  }
  const encoded = new WeakMap<object, string>();

  const app = new Hono<{ Bindings: HttpBindings }>().use(securityHeaders, requireOwnPage(token));
  app.onError((error, context) =>
    error instanceof PawlError
      ? refuse(context, { error: error.message, hints: error.hints }, 400)
      : refuse(context, { error: error.message, hints: ["This is a fault in pawl, or a disk error."] }, 500),
  );

  app.get("/", (context) => context.html(pageHtml(token)));
  for (const [name, type] of Object.entries(ASSETS)) {
    app.get(`/${name}`, async (context) =>
      context.body(await readFile(distFile(name), "utf8"), 200, { "Content-Type": `${type}; charset=utf-8` }),
    );
  }

  app.get("/api/*", etag());
  app.get("/api/plans", async (context) => json(context, encode(await plans.list())));
  app.get("/api/search", async (context) => json(context, encode(await plans.search(context.req.query("q") ?? ""))));
  app.get("/api/plans/:plan", async (context) => {
    const { view } = plans.read(await planOf(context));
    const body = encoded.get(view) ?? encode(view);
    encoded.set(view, body);
    return json(context, body);
  });
  app.get("/api/plans/:plan/steps", async (context) => {
    const planPaths = await planOf(context);
    return json(context, encode(stepsOf(planPaths, plans.read(planPaths).history, context.req.query("task"))));
  });
  app.get("/api/plans/:plan/changes", async (context) => json(context, encode(await changesFor(context))));
  app.get("/api/plans/:plan/diff", async (context) => {
    const patches = (await changesFor(context)).files.map(({ patch }) => patch);
    return json(context, encode({ text: patches.join(""), isCut: patches.includes("") } satisfies Text));
  });
  app.get("/api/plans/:plan/logs/:seq{\\d+}/:index{\\d+}", async (context) => {
    const planPaths = await planOf(context);
    const { seq, index } = context.req.param();
    const intent = plans.read(planPaths).history.attributed[Number(seq) - 1]?.entry;
    return json(context, encode(readLog(planPaths, intent, Number(index))));
  });

  const limit = bodyLimit({
    maxSize: MAX_DECISION_BYTES,
    onError: (context) => refuse(context, { error: "That is over 100 kB.", hints: ["Name a file instead."] }, 413),
  });
  app.post("/api/plans/:plan/decisions", limit, async (context) => {
    const decision = DECISION.safeParse(await context.req.json().catch(() => undefined)).data;
    if (!decision) throw new PawlError("usage", "That is not a decision that the page can make.");
    const uptake = await recordDecision(decision, addressOf(await planOf(context)));
    return json(context, encode({ uptake } satisfies DecisionResult));
  });
  return app;
}
