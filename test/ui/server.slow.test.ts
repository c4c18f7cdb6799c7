import { request } from "node:http";
import { expect, test } from "vitest";
import { project, say } from "../support/project.ts";
import { serve } from "./support.ts";

const statusOf = (url, headers, body) =>
  new Promise((resolve, reject) => {
    request(url, { headers, method: body ? "POST" : "GET" }, (reply) => resolve(reply.resume().statusCode))
      .on("error", reject)
      .end(body);
  });

test("the page's server answers only its own page, and records a decision as the command does", async () => {
  const p = project({ agent: { work: say("PAWL: BLOCKED Which port?") } });
  await p.work();
  const { url } = await serve(p);
  const at = (path, query = url.search) => new URL(path + query, url);
  const { plans } = await (await fetch(at("/api/plans"))).json();
  const decisions = `/api/plans/${plans[0].id}/decisions`;
  const skip = JSON.stringify({ kind: "skip", task: "T1" });

  expect(url.hostname).toBe("127.0.0.1");
  for (const [address, headers] of [
    [at(decisions, "")],
    [at(decisions, `?token=${"0".repeat(48)}`)],
    [at(decisions), { origin: "http://example.test" }],
    [at(decisions), { host: `example.test:${url.port}` }],
  ]) {
    expect([await statusOf(address, headers), await statusOf(address, headers, skip)]).toEqual([403, 403]);
  }
  for (const body of ["{", '{"kind":"rewind","task":"T1"}', '{"kind":"skip","task":"T9"}']) {
    expect(await statusOf(at(decisions), {}, body)).toBe(400);
  }
  const resume = at(`/api/plans/${plans[0].id}/resume`);
  expect(await statusOf(resume, {}, '{"command":"pawl work other.md"}')).toBe(400);
  expect([await p.tasks(), p.calls()]).toEqual([{ T1: "blocked 1" }, ["work T1"]]);
  expect([await statusOf(at(decisions), { origin: url.origin }, skip), await p.tasks()]).toEqual([
    200,
    { T1: "skipped 1" },
  ]);
});
