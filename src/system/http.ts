import type { Dispatcher } from "undici";
import { proxyFor } from "./proxy.ts";
import type { Environment } from "./supervisor-types.ts";

/** By proxy, so that connections are used again. */
const dispatchers = new Map<string | undefined, Dispatcher>();

/** `fetch` for every request that leaves this machine. Node's own ignores HTTPS_PROXY, HTTP_PROXY and NO_PROXY. */
export const fetchFor =
  (env: Environment): typeof fetch =>
  async (input, init) => {
    if (!(env.HTTPS_PROXY || env.https_proxy || env.HTTP_PROXY || env.http_proxy)) return fetch(input, init);
    // Asked here too, since `fetch` would hide the reason why a setting is wrong.
    proxyFor(new URL(input instanceof Request ? input.url : input), env);
    const { Agent, ProxyAgent } = await import("undici");
    // The way is chosen for each hop: a job's log is a redirect to another host.
    const dispatch: Dispatcher["dispatch"] = (request, handler) => {
      const uri = proxyFor(new URL(request.origin ?? ""), env);
      const dispatcher = dispatchers.get(uri) ?? (uri ? new ProxyAgent({ uri, proxyTunnel: false }) : new Agent());
      dispatchers.set(uri, dispatcher);
      return dispatcher.dispatch(request, handler);
    };
    return fetch(input, { ...init, dispatcher: { dispatch } as RequestInit["dispatcher"] });
  };
