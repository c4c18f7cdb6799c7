import { expect, onTestFinished, test } from "vitest";
import { postWebhook } from "../../src/notify/webhook.ts";
import { fetchFor } from "../../src/system/http.ts";
import { proxyFor } from "../../src/system/proxy.ts";
import { serve } from "../forge/front.ts";
import { receiver } from "../notify/receiver.ts";
import { proxyTo } from "./proxy.ts";

const PROXY = "http://proxy.test:3128";

test.each([
  ["https://forge.test", {}, undefined],
  ["https://forge.test", { HTTPS_PROXY: PROXY }, PROXY],
  ["https://forge.test", { HTTPS_PROXY: "http://other.test", https_proxy: PROXY }, PROXY],
  ["https://forge.test", { HTTPS_PROXY: "proxy.test:3128" }, PROXY],
  ["https://forge.test", { HTTPS_PROXY: "socks5h://proxy.test" }, "socks5://proxy.test"],
  ["https://forge.test", { HTTP_PROXY: PROXY }, undefined],
  ["http://forge.test", { HTTPS_PROXY: PROXY }, undefined],
  ["http://forge.test", { http_proxy: PROXY }, PROXY],
])("%s with %j goes by %s", (url, env, proxy) => expect(proxyFor(new URL(url), env)).toBe(proxy));

test.each([
  ["forge.test", "*", true],
  ["forge.test", "other.test, FORGE.test", true],
  ["api.forge.test", "forge.test", true],
  ["api.forge.test", ".forge.test", true],
  ["api.forge.test", "*.forge.test", true],
  ["myforge.test", "forge.test,,", false],
  ["forge.test", "forge.test:443", true],
  ["forge.test:8443", "forge.test:443", false],
  ["192.0.2.7", "192.0.2.0/24", true],
  ["192.0.2.7", "198.51.100.0/24,2.7,192.0.2.0/99,nonsense/8", false],
  ["[2001:db8::1]", "2001:db8::1", true],
  ["[2001:db8::1]:8443", "[2001:db8::1]:8443", true],
  ["[2001:db8::1]", "2001:db8::/32", true],
  ["localhost:3000", "", true],
  ["127.0.0.1:3000", "", true],
  ["[::1]", "", true],
])("%s with NO_PROXY=%s goes directly: %s", (host, NO_PROXY, isDirect) => {
  expect(proxyFor(new URL(`https://${host}`), { HTTPS_PROXY: PROXY, NO_PROXY })).toBe(isDirect ? undefined : PROXY);
});

test("a proxy that cannot be used is named, and its password is not", async () => {
  const request = fetchFor({ HTTPS_PROXY: "ftp://ann:secret@proxy.test" })("https://forge.test");
  await expect(request).rejects.toThrow(/^HTTPS_PROXY is not the URL of an HTTP or SOCKS5 proxy\.$/);
});

test("a webhook goes through the proxy, with its login, and by a tunnel if it is https", async () => {
  const hook = await receiver();
  const { address, asked } = await proxyTo(new URL(hook.url).port);
  const env = { HTTP_PROXY: `http://ann:p%40ss@${address}`, HTTPS_PROXY: address };
  const post = (url) => postWebhook({ url }, { title: "Done", message: "" }, { env, signal: AbortSignal.any([]) });
  await post("http://hooks.test/path");
  await expect(post("https://hooks.test/path")).rejects.toThrow("hooks.test cannot be reached");
  expect(asked).toEqual([`POST http://hooks.test/path Basic ${btoa("ann:p@ss")}`, "CONNECT hooks.test:443"]);
  expect(hook.bodies()).toMatchObject([{ title: "Done" }]);
});

test("each hop of a redirect takes its own way", async () => {
  const server = await serve(({ url }) =>
    url === "/log" ? { status: 302, headers: { location: "http://store.test/text" } } : { status: 200, body: "Text" },
  );
  onTestFinished(server.close);
  const { address, asked } = await proxyTo(server.port);
  expect(await (await fetchFor({ HTTP_PROXY: address })(`${server.url}/log`)).text()).toBe("Text");
  expect(asked).toEqual(["GET http://store.test/text"]);
});
