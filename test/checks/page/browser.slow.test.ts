import { once } from "node:events";
import { createServer } from "node:http";
import { describe, expect, onTestFinished, test } from "vitest";
import { lacks } from "../../support/programs.ts";
import { isAlive, project } from "../../support/project.ts";

const SERVER = `const fs = require("node:fs");
fs.appendFileSync(process.env.BOX + "/servers", process.pid + "\\n");
require("node:http").createServer((request, response) => {
  const file = "." + request.url + ".html";
  response.writeHead(fs.existsSync(file) ? 200 : 404, { "content-type": "text/html" });
  response.end(fs.existsSync(file) ? fs.readFileSync(file) : "No such page");
}).listen(process.argv[2], "127.0.0.1");
`;
const serve = { run: `"${process.execPath}" server.cjs {port}`, url: "http://127.0.0.1:{port}" };
const plan = '- [ ] [T1] Show the total\n  Page: /cart shows "Total: 12"\n';
const page = (script) => `echo '<h1>Cart</h1><p id=t></p><script>${script}</script>' > cart.html`;
const shop = (settings, more) => project({ plan, files: { "server.cjs": SERVER }, settings, ...more });

describe.skipIf(lacks("chromium"))("a Page: line, in Chromium", () => {
  test("fails a page that throws, passes the mended one, and puts both pictures in the report", async () => {
    const throws = page('t.textContent = "Total: 120"; cart.missing()');
    const p = shop({ serve }, { agent: { T1: [throws, page('setTimeout(() => t.textContent = "Total: 12", 800)')] } });
    expect((await p.work()).code).toBe(0);
    expect(await p.tasks()).toEqual({ T1: "done 2 proven" });
    expect(p.prompt(2)).toMatch(
      /Uncaught in the page: ReferenceError: cart is not defined.*does not show "Total: 12"/s,
    );
    expect(JSON.stringify(await p.events())).toContain("/cart: The server answered HTTP 404.");

    const { stdout } = await p.pawl("report", "--html");
    const pictures = [...stdout.matchAll(/<img alt="(.*?)" src="data:image\/png;base64,(iVBORw0KGgo.*?)">/g)];
    expect(pictures.map(([, caption]) => caption)).toEqual(["Page of T1, before", "Page of T1, after"]);
    expect(pictures[0][2]).not.toBe(pictures[1][2]);
    expect(p.fromBox("servers").trim().split("\n").filter(isAlive)).toEqual([]);
  });
});

test("right blame: with no browser, or another server at the address, a run waits before any call", async () => {
  const other = createServer().listen(0, "127.0.0.1");
  onTestFinished(() => void other.close());
  await once(other, "listening");
  const p = shop({ serve: { ...serve, browser: "no-such-browser" } });
  expect(await p.work()).toMatchObject({ code: 5, output: expect.stringContaining("Install Chromium") });
  p.configure({ serve: { ...serve, browser: "sh", url: `http://127.0.0.1:${other.address().port}` } });
  expect(await p.work()).toMatchObject({ code: 5, output: expect.stringContaining("Something already listens") });
  expect(p.calls()).toEqual([]);
});
