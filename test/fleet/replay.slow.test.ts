import { readdirSync, readFileSync } from "node:fs";
import { gunzipSync } from "node:zlib";
import { expect, test } from "vitest";
import { distFile } from "../support/built.ts";
import { sdk } from "./temporal.ts";

const FOLDER = new URL("histories/", import.meta.url);

// An epic may be half done when its workers are upgraded. To add a recording, run the test of the signals with
// RECORD_HISTORIES=test/fleet/histories/NAME.json.gz. Never replace one: use Temporal's `patched` instead.
test.each(readdirSync(FOLDER))("the histories of %s replay against the present workflows", async (name) => {
  const { DefaultLogger, Runtime, Worker } = sdk("@temporalio/worker");
  Runtime.install({ logger: new DefaultLogger("ERROR") });
  const histories = JSON.parse(gunzipSync(readFileSync(new URL(name, FOLDER))));
  const errors = [];
  for await (const { error } of Worker.runReplayHistories(
    { workflowsPath: distFile("fleet-workflow.mjs") },
    histories,
  )) {
    errors.push(error);
  }
  expect(errors).toEqual(Array(histories.length).fill(undefined));
});
