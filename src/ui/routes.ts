import { readFile } from "node:fs/promises";
import type { HttpBindings } from "@hono/node-server";
import { type Context, Hono } from "hono";
import { etag } from "hono/etag";
import { changedFiles } from "../commands/changes.ts";
import { PawlError } from "../core/errors.ts";
import { addressOf } from "../runner/start/plan-paths.ts";
import { distFile } from "../system/dist-file.ts";
import type { Environment } from "../system/supervisor-types.ts";
import { requireOwnPage, securityHeaders } from "./access.ts";
import { actionRoutes } from "./action-routes.ts";
import type { TaskChanges, Text } from "./api.ts";
import { jsonSender } from "./json.ts";
import { readLog } from "./logs.ts";
import { pageHtml } from "./page-html.ts";
import type { PlanIndex } from "./plan-index.ts";
import { stepsOf } from "./steps.ts";
import { cutDiffs } from "./text.ts";

const ASSETS = { "ui-page.js": "text/javascript", "ui-page.css": "text/css" };

export function routes(plans: PlanIndex, token: string, env: Environment) {
  const send = jsonSender(env);
  const planOf = (context: Context) => plans.find(context.req.param("plan") ?? "");
  async function changesFor(context: Context): Promise<TaskChanges> {
    const { task = "", attempt } = context.req.query();
    const query = { ...addressOf(await planOf(context)), env, attempt: attempt ? Number(attempt) : undefined };
    const { shown = [], notes } = await changedFiles(task, query);
    return { files: cutDiffs(shown), notes };
  }

  const app = new Hono<{ Bindings: HttpBindings }>().use(securityHeaders, requireOwnPage(token));
  app.onError((error, context) =>
    error instanceof PawlError
      ? send(context, { error: error.message, hints: error.hints }, 400)
      : send(context, { error: error.message, hints: ["This is a fault in pawl, or a disk error."] }, 500),
  );

  app.get("/", (context) => context.html(pageHtml(token)));
  for (const [name, type] of Object.entries(ASSETS)) {
    app.get(`/${name}`, async (context) =>
      context.body(await readFile(distFile(name), "utf8"), 200, { "Content-Type": `${type}; charset=utf-8` }),
    );
  }

  app.get("/api/*", etag());
  app.get("/api/plans", async (context) => send(context, await plans.list()));
  app.get("/api/search", async (context) => send(context, await plans.search(context.req.query("q") ?? "")));
  app.get("/api/plans/:plan", async (context) => send(context, plans.read(await planOf(context)).view));
  app.get("/api/plans/:plan/steps", async (context) => {
    const planPaths = await planOf(context);
    return send(context, stepsOf(planPaths, plans.read(planPaths).history, context.req.query("task")));
  });
  app.get("/api/plans/:plan/changes", async (context) => send(context, await changesFor(context)));
  app.get("/api/plans/:plan/diff", async (context) => {
    const patches = (await changesFor(context)).files.map(({ patch }) => patch);
    return send(context, { text: patches.join(""), isCut: patches.includes("") } satisfies Text);
  });
  app.get("/api/plans/:plan/logs/:seq{\\d+}/:index{\\d+}", async (context) => {
    const planPaths = await planOf(context);
    const { seq, index } = context.req.param();
    const intent = plans.read(planPaths).history.attributed[Number(seq) - 1]?.entry;
    return send(context, readLog(planPaths, intent, Number(index)));
  });
  return app.route("/api", actionRoutes(plans, send, env));
}
