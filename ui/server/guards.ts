/**
 * Keeps out everyone but the person who launched the server: other sites in their browser, names that an
 * attacker has pointed at 127.0.0.1, and other users of the machine.
 *
 * @module
 */
import type { MiddlewareHandler } from "hono";
import { timingSafeEqual } from "hono/utils/buffer";

/** Refuses a request that is not addressed to this server, or that another site's page made. */
export function sameOrigin(port: () => number): MiddlewareHandler {
  return async (context, next) => {
    const host = context.req.header("host") ?? "";
    const own = ["127.0.0.1", "localhost"].map((name) => new URL(`http://${name}:${port()}`).host);
    if (!own.includes(host.toLowerCase())) {
      return context.json({ error: `This server answers only as ${own.join(" or ")}` }, 403);
    }
    const origin = context.req.header("origin");
    if (origin !== undefined && origin !== `http://${host}`) {
      return context.json({ error: "This server answers only its own page" }, 403);
    }
    await next();
  };
}

/** Refuses a request without this launch's token. A header, unlike a cookie, is never sent unasked. */
export function requireToken(token: string): MiddlewareHandler {
  return async (context, next) => {
    if (!await timingSafeEqual(`Bearer ${token}`, context.req.header("authorization") ?? "")) {
      return context.json({
        error: "This page is from an earlier launch. Open the link that Maestro printed last",
      }, 401);
    }
    await next();
  };
}

/** Sends the page's own policy as a header too, which alone can forbid framing it. */
export function securityHeaders(page: string): MiddlewareHandler {
  const policy = /http-equiv="Content-Security-Policy" content="([^"]+)"/.exec(page)![1];
  return async (context, next) => {
    await next();
    context.header("Content-Security-Policy", `${policy}; frame-ancestors 'none'`);
    context.header("Cross-Origin-Resource-Policy", "same-origin");
    context.header("Cross-Origin-Opener-Policy", "same-origin");
    context.header("X-Content-Type-Options", "nosniff");
    context.header("Referrer-Policy", "same-origin");
    context.header("Cache-Control", "no-store");
  };
}
