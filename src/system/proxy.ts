// The proxy variables, read as curl and git read them, so that pawl's requests go the same way as its pushes.
import { BlockList, isIP } from "node:net";
import { PawlError } from "../core/errors.ts";
import type { Environment } from "./supervisor-types.ts";

const LOOPBACK = ["localhost", "127.0.0.0/8", "::1"];

/** The proxy for a request, or nothing if it goes directly. */
export function proxyFor(url: URL, env: Environment): string | undefined {
  const read = (name: string) => (env[name.toLowerCase()] || env[name] || "").trim();
  const variable = url.protocol === "https:" ? "HTTPS_PROXY" : "HTTP_PROXY";
  const given = read(variable);
  const exceptions = read("NO_PROXY")
    .toLowerCase()
    .split(/[\s,]+/);
  if (!given || [...LOOPBACK, ...exceptions].some((exception) => covers(exception, url))) return undefined;

  const proxy = given.includes("://") ? given.replace(/^socks5h:/, "socks5:") : `http://${given}`;
  if (/^(https?|socks5):/i.test(proxy) && URL.canParse(proxy)) return proxy;
  // The value is not shown, since it may hold a password.
  const fix = `Write it as http://HOST:PORT, or add ${url.hostname} to NO_PROXY.`;
  throw new PawlError("usage", `${variable} is not the URL of an HTTP or SOCKS5 proxy.`, fix);
}

/** An exception is `*`, a range of addresses, or a host with its subdomains and perhaps a port. */
function covers(exception: string, url: URL): boolean {
  if (exception === "*") return true;
  const host = url.hostname.replace(/^\[|\]$|\.$/g, "");
  const [, network = "", bits] = /^(.+)\/(\d{1,3})$/.exec(exception) ?? [];
  if (bits) return isInRange(host, network, Number(bits));

  const [, written = exception, port] = isIP(exception) ? [] : (/^(.+):(\d+)$/.exec(exception) ?? []);
  if (port && port !== (url.port || (url.protocol === "https:" ? "443" : "80"))) return false;
  const name = written.replace(/^\*?\.|^\[|\]$|\.$/g, "");
  return host === name || (name !== "" && !isIP(host) && host.endsWith(`.${name}`));
}

function isInRange(host: string, network: string, bits: number): boolean {
  const version = isIP(host);
  if (!version || version !== isIP(network) || bits > (version === 4 ? 32 : 128)) return false;
  const family = version === 4 ? "ipv4" : "ipv6";
  const range = new BlockList();
  range.addSubnet(network, bits, family);
  return range.check(host, family);
}
