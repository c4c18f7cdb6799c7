import { expect, test } from "vitest";
import { noticeReader } from "../../src/agents/acp/notices.ts";
import { classify } from "../../src/agents/classify.ts";

const now = Date.parse("2026-03-07T20:00:00Z");
const clock = { now, zone: "Europe/Berlin" };

test.each([
  ["outage", "429"],
  ["outage", "Error: 429 Too Many Requests"],
  ["outage", 'API Error: 529 {"type":"error"}'],
  ["outage", "HTTP 503"],
  ["outage", "HTTP/1.1 502"],
  ["outage", "Request failed with status code 500"],
  ["outage", "openai.InternalServerError: Error code: 500 - {}"],
  ["outage", "curl: (22) The requested URL returned error: 503"],
  ["outage", "litellm.RateLimitError: slow down"],
  ["outage", "Error: connect ECONNREFUSED 127.0.0.1:11434\n    at TCPConnectWrap.afterConnect (node:net:401:16)"],
  ["outage", "\u001b[31mConnection\u001b[0m reset by peer\r\n"],
  ["outage", "API Error: Server is temporarily limiting requests (not your usage limit)"],
  ["usage-limit", "Claude AI usage limit reached|1772920800"],
  ["usage-limit", "429: You've hit your weekly limit"],
  ["usage-limit", "HTTP 429, Retry-After: 3600"],
  ["login", "Error: 401 Unauthorized"],
  ["login", "HTTP 403"],
  ["login", "Invalid API key · Please run /login"],
  ["login", "You are not logged in."],
  ["no-credit", "Your credit balance is too low"],
  ["no-credit", "429 insufficient_quota"],
  ["no-credit", "status: 402"],
  ["out-of-context", "400 prompt is too long: 250000 tokens > 200000 maximum"],
  ["out-of-context", "This model's maximum context length is 128000 tokens"],
  ["misconfigured", "error: unknown option '--fast'"],
  ["misconfigured", "The model `gpt-9` does not exist"],
  ["crash", "TypeError: x is not a function\n    at run (/app/rate-limit.js:429:13)\n    at main (/app/a.js:500:1)"],
  [
    "crash",
    "/app/agent.js:401\n  if (status === 429) throw overloaded;\n      ^\n\nReferenceError: status is not defined",
  ],
  ["crash", 'Traceback (most recent call last):\n  File "a.py", line 503, in go\n    retry(status=429)\nKeyError: 3'],
  ["crash", "agent.sh: line 429: syntax error"],
  ["crash", "panic: nil map\n\t/src/main.go:500 +0x1d"],
  ["crash", "AssertionError: 500 !== 200"],
  ["crash", "500 files were read in 429 ms"],
  ["crash", "Segmentation fault"],
])("%s: %j", (kind, text) => {
  expect(classify(text, clock).kind).toBe(kind);
});

test.each([
  ["|1772920800", "2026-03-07T22:00:00Z"],
  ["|1772920800000", "2026-03-07T22:00:00Z"],
  [' {"resets_at":1772920800}', "2026-03-07T22:00:00Z"],
  [", resets at 2026-03-08T01:02:03Z", "2026-03-08T01:02:03Z"],
  [", resets at 2026-03-08T01:02:03.500+02:00", "2026-03-07T23:02:03.500Z"],
  [", try again after 2026-03-08 01:00", "2026-03-08T00:00:00Z"],
  [" · resets 5pm (America/New_York)", "2026-03-07T22:00:00Z"],
  [" · resets 9am (America/New_York)", "2026-03-08T13:00:00Z"], // The clocks go forward that night.
  [" · resets 12am (UTC)", "2026-03-08T00:00:00Z"],
  [" · resets 5:30am (Asia/Kolkata)", "2026-03-08T00:00:00Z"],
  [" · resets Mar 9, 5pm (UTC)", "2026-03-09T17:00:00Z"],
  [" · resets Jan 2 at 5pm (UTC)", "2027-01-02T17:00:00Z"],
  [". Your limit will reset at 23:15", "2026-03-07T22:15:00Z"],
  [". Try again at Mar 10th, 2026 5:40 PM.", "2026-03-10T16:40:00Z"],
  [". Try again at 9:00 PM.", "2026-03-07T20:01:00Z"], // That is this very minute, and not tomorrow.
  [". Try again in 2 hours 5 minutes", "2026-03-07T22:05:00Z"],
  [". Your quota will reset after 1h2m3s.", "2026-03-07T21:02:03Z"],
  [". Please retry in 1.5s", "2026-03-07T20:00:01.500Z"],
  [". Please try again in 250ms", "2026-03-07T20:00:00.250Z"],
  ["\nretry-after: 90", "2026-03-07T20:01:30Z"],
  ["\nRetry-After: Sat, 07 Mar 2026 21:00:00 GMT", "2026-03-07T21:00:00Z"],
])("usage limit reached%j ends at %s", (text, time) => {
  expect(classify(`usage limit reached${text}`, clock).retryAt).toBe(Date.parse(time));
});

test.each(["", " · resets 5pm (Nowhere/Land)", " at 2026-03-07T19:00:00Z"])("no time is made up from %j", (text) => {
  expect(classify(`usage limit reached${text}`, clock)).toEqual({ kind: "usage-limit", error: expect.any(String) });
});

test("a short wait stays an outage", () => {
  expect(classify("HTTP 429, retry-after: 7", clock)).toMatchObject({ kind: "outage", retryAt: now + 7000 });
});

test("a failure that waiting cannot mend has no time", () => {
  expect(classify("HTTP 401, try again in 5s", clock).retryAt).toBeUndefined();
});

test("an error that was got over long before the end does not count", () => {
  expect(classify(`HTTP 429\n${"working\n".repeat(100)}Segmentation fault`, clock).kind).toBe("crash");
});

test("the error keeps its end, within 2,000 characters", () => {
  const { error } = classify(`${"x".repeat(30_000)} the cause`, clock);
  expect(error).toHaveLength(2000);
  expect(error).toMatch(/the cause$/);
});

test.each([
  [["Info: Retrying...", "Error: Authentication failed with provider at http://a (HTTP 401)."], "login"],
  [["Error: Failed to get response from the AI model; retried 5 times. Last error: 500 Oops"], "outage"],
  [["Error: HTTP 401", " is now handled."], undefined],
  [["Error: messages are now clearer."], undefined],
])("Copilot's turn of %j fails as %s", (pieces, kind) => {
  const read = noticeReader();
  const events = [...pieces.map((text) => ({ type: "text", text })), { type: "finished" }];
  expect(events.flatMap((event) => read(event, { now: 0 })).at(-1).failure?.kind).toBe(kind);
});
