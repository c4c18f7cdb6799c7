import { timingSafeEqual } from "node:crypto";
import type { HttpBindings } from "@hono/node-server";
import type { MiddlewareHandler } from "hono";
import { secureHeaders } from "hono/secure-headers";

/** Lets in only the page itself: the right host, no other origin, and the token. */
export function requireOwnPage(token: string): MiddlewareHandler<{ Bindings: HttpBindings }> {
  const expected = Buffer.from(token);
  return async (context, next) => {
    const { host = "", origin } = context.req.header();
    const port = context.env.incoming.socket.localPort;
    // A site that points its own name at 127.0.0.1 still sends that name.
    const isOwnHost = ["127.0.0.1", "localhost"].some((name) => host === new URL(`http://${name}:${port}`).host);
    if (!isOwnHost || (origin !== undefined && origin !== `http://${host}`)) {
      return context.text("pawl ui answers only its own page.", 403);
    }
    // Not a cookie, which every other server on 127.0.0.1 would be sent too.
    const given = Buffer.from(context.req.query("token") ?? "");
    if (given.length !== expected.length || !timingSafeEqual(given, expected)) {
      return context.text(
        "This address has expired, or lacks its token. Open the whole address that pawl ui printed.",
        403,
      );
    }
    context.header("Cache-Control", "no-store");
    return next();
  };
}

/** The page can load nothing from elsewhere, run no inline script, sit in no frame, and tell nobody its address. */
export const securityHeaders = secureHeaders({
  contentSecurityPolicy: {
    defaultSrc: ["'none'"],
    scriptSrc: ["'self'"],
    styleSrc: ["'self'"],
    connectSrc: ["'self'"],
    imgSrc: ["data:"],
    baseUri: ["'none'"],
    formAction: ["'none'"],
    frameAncestors: ["'none'"],
    requireTrustedTypesFor: ["'script'"],
  },
  strictTransportSecurity: false,
});
