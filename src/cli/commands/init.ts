import { realpathSync } from "node:fs";
import { join, resolve } from "node:path";
import { detectAgent } from "../../agents/create.ts";
import { ciChecksNotRun } from "../../checks/ci/compare.ts";
import { examineSandbox } from "../../commands/doctor-sandbox.ts";
import { count } from "../../core/count.ts";
import { PawlError } from "../../core/errors.ts";
import { addBoxes } from "../../plan/add-boxes.ts";
import { loadReadersFor, readPlan } from "../../plan/document.ts";
import { loadPlanText } from "../../plan/load.ts";
import { detectChecks } from "../../profiles/detect.ts";
import { settingsTextIn } from "../../settings/file.ts";
import { readSettings } from "../../settings/read.ts";
import { jsonSchema, settingsTemplate } from "../../settings/template.ts";
import { writeDurably } from "../../system/disk.ts";
import { findRepository } from "../../workspace/repository.ts";
import { out } from "../terminal.ts";

const SCHEMA = ".claude/pawl.schema.json";

export async function init(flags: { print?: boolean; addBoxes?: string }): Promise<void> {
  if (flags.addBoxes !== undefined) return addBoxesTo(resolve(flags.addBoxes));
  const repository = await findRepository(process.cwd(), process.env);
  const { root } = repository;
  const { works: sandbox, finding } = await examineSandbox({ settings: readSettings(), repository, env: process.env });
  const checks = await detectChecks(root, process.env);
  const found = { agent: detectAgent(process.env, root), sandbox, checks, proposed: ciChecksNotRun(root, checks) };
  if (flags.print) return out.line(settingsTemplate(found).trimEnd());

  if (settingsTextIn(root) !== undefined) {
    throw new PawlError(
      "usage",
      "pawl.yaml exists, and is left as it is.",
      "To see what pawl detects: pawl init --print",
    );
  }
  writeDurably(join(root, SCHEMA), jsonSchema());
  writeDurably(join(root, "pawl.yaml"), settingsTemplate({ ...found, schema: SCHEMA }));
  out.line(
    `Wrote pawl.yaml, with ${found.agent ?? "no agent"} and ${count(found.checks.length, "check")}, and its schema ${SCHEMA}.`,
  );
  out.line(sandbox ? "The sandbox works here, and is turned on." : `The sandbox is ${finding.text}`);
  if (found.proposed.length > 0) {
    out.line(
      `CI runs ${count(found.proposed.length, "more check")}. They are in pawl.yaml as comments, for you to turn on.`,
    );
  }
  out.line(["dim", "Next: "], "pawl doctor");
}

export async function addBoxesTo(path: string): Promise<void> {
  await loadReadersFor(path);
  const before = loadPlanText(path);
  const text = addBoxes(before);
  const { tasks } = readPlan(text, { path }).plan;
  if (text !== before) writeDurably(realpathSync(path), text);
  out.line(`${text === before ? "It already has" : "Added"} boxes for ${count(tasks.length, "task")}.`);
}
