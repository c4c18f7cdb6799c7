import type { Context } from "hono";
import { secretMask } from "../system/secrets.ts";
import type { Environment } from "../system/supervisor-types.ts";
import { visible } from "./text.ts";

export type SendJson = (context: Context, value: object, status?: 200 | 400 | 413 | 500) => Response;

/** Every string that leaves the server is masked. A value that is sent again, as a plan's is each second, is encoded once. */
export function jsonSender(env: Environment): SendJson {
  const mask = secretMask(env);
  const encoded = new WeakMap<object, string>();
  return (context, value, status = 200) => {
    const body =
      encoded.get(value) ?? JSON.stringify(value, (_, each) => (typeof each === "string" ? mask(visible(each)) : each));
    encoded.set(value, body);
    return context.body(body, status, { "Content-Type": "application/json" });
  };
}
