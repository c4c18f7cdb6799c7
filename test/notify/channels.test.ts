import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { channelsOf, desktopCommand } from "../../src/notify/channels.ts";
import { formatFor } from "../../src/notify/webhook.ts";
import { readSettings } from "../../src/settings/read.ts";
import { isAlive } from "../support/project.ts";
import { cleanEnv, scratch, writeFiles } from "../support/scratch.ts";
import { receiver } from "./receiver.ts";

const HOSTILE = {
  event: "blocked",
  title: "-u Größe 日本: T1",
  message: "<!channel> @everyone $(touch owned) a\\nb",
  plan: "plan.md",
};

function send(notify, { env = {}, root = scratch(), timeoutMs = 60_000 } = {}) {
  const host = { env: cleanEnv(env), mask: String, timeoutMs };
  const [channel] = channelsOf(readSettings(JSON.stringify({ notify })).notify, host);
  return channel.send({ ...HOSTILE, root });
}

test.each([
  ["https://hooks.slack.com/services/T/B/x", "slack"],
  ["https://discord.com/api/webhooks/1/x", "discord"],
  ["https://ptb.discordapp.com/api/webhooks/1/x", "discord"],
  ["https://ntfy.sh/topic", "ntfy"],
  ["https://ntfy.example.test/topic", "ntfy"],
  ["https://example.test/discord.com", "json"],
])("%s gets the %s format", (url, format) => {
  expect(formatFor(new URL(url))).toBe(format);
});

test("each service gets the fields that it reads, and no text can call on anybody", async () => {
  const hook = await receiver();
  for (const format of ["slack", "discord", "json", "ntfy"]) await send({ webhook: { url: hook.url, format } });
  const ntfy = hook.posts.pop();
  const [slack, discord, json] = hook.bodies();
  expect(slack.text).toBe("-u Größe 日本: T1\n&lt;!channel&gt; @everyone $(touch owned) a\\nb");
  expect(discord).toEqual({ content: expect.stringContaining("Größe"), allowed_mentions: { parse: [] } });
  expect(json).toMatchObject(HOSTILE);
  expect(ntfy.body).toBe(HOSTILE.message);
  expect(new URL(ntfy.url, hook.url).searchParams.get("title")).toBe(HOSTILE.title);
});

test("the URL can come from a variable and hold a login, and a busy server gets a second try", async () => {
  const hook = await receiver(429);
  await send({ webhook: "${HOOK}" }, { env: { HOOK: `${hook.url.replace("//", "//me:p%40ss@")}\r\n` } });
  expect(hook.posts.map(({ headers }) => headers.authorization)).toEqual(Array(2).fill(`Basic ${btoa("me:p@ss")}`));
});

test("a webhook's failure names the cause, and never the secret part of the URL", async () => {
  const hook = await receiver(404, 302, null);
  await expect(send({ webhook: hook.url })).rejects.toThrow(/^127.0.0.1:\d+ answered 404$/);
  await expect(send({ webhook: hook.url })).rejects.toThrow(/answered 302$/);
  await expect(send({ webhook: hook.url }, { timeoutMs: 200 })).rejects.toThrow(
    /^127.0.0.1:\d+ did not answer in time$/,
  );
  await expect(send({ webhook: "$HOOK" })).rejects.toThrow("$HOOK is not set");
  await expect(send({ webhook: "$HOOK" }, { env: { HOOK: "secret" } })).rejects.toThrow(/^\$HOOK is not an http/);
});

test("a command gets the notice as data, and one that hangs is ended", async () => {
  const root = scratch();
  const read = (name) => readFileSync(join(root, name), "utf8");
  await send(
    { command: 'cat > json; printf %s "$PAWL_EVENT $PAWL_MESSAGE" > said; sleep 600 & echo $! > pid' },
    { root },
  );
  expect(JSON.parse(read("json"))).toMatchObject(HOSTILE);
  expect(read("said")).toBe(`blocked ${HOSTILE.message}`);
  expect(isAlive(Number(read("pid")))).toBe(false);
  await expect(send({ command: "echo no luck >&2; exit 7" })).rejects.toThrow("it exited with 7: no luck");
  await expect(send({ command: "sleep 600" }, { timeoutMs: 200 })).rejects.toThrow("it did not end in time");
});

test("the desktop's program gets the text as arguments", async () => {
  const root = scratch();
  const program = `#!/bin/sh\nprintf '%s\\n' "$@" > "${root}/args"\n`;
  writeFiles(root, { "notify-send": program, osascript: program });
  await send({ desktop: true }, { env: { PATH: root } });
  expect(readFileSync(join(root, "args"), "utf8")).toContain(`\n--\n${HOSTILE.title}\n`);
  expect(desktopCommand(HOSTILE, "linux").args.at(-1)).toBe("&lt;!channel> @everyone $(touch owned) a\\\\nb");
  expect(desktopCommand(HOSTILE, "darwin").args.slice(-3)).toEqual(["--", HOSTILE.title, HOSTILE.message]);
  await expect(send({ desktop: true }, { env: { PATH: scratch() } })).rejects.toThrow("cannot be started");
});

test.each([
  ["notify: desktop", /pawl.yaml:1: notify: expected desktop, webhook or command/],
  ["notify:\n  webhook: hooks.example.test/x", /pawl.yaml:2: notify.webhook: expected an http or https URL/],
  ["notify:\n  on: [done]", /pawl.yaml:2: notify.on.*: expected blocked, waiting or ended/],
])("%j is refused with the fix", (text, message) => {
  expect(() => readSettings(text)).toThrow(message);
});
