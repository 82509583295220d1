import type { Project } from "../../engine/store/project.ts";
import { MaestroError } from "../../engine/base/errors.ts";
import { createApp, type Installer } from "./app.ts";

const DEFAULT_PORT = 8422;

export interface ServerOptions {
  /** The HTML of the builder. */
  page: string;
  /** Without it, an empty project is offered nothing. */
  installer?: Installer;
  /** 0 takes any free one. @default 8422 */
  port?: number;
  /** Project-relative workflows to offer besides those of the two tiers. */
  named?: string[];
}

export interface Serving {
  /** The address to open. Its fragment holds the token, which a browser therefore never sends or logs. */
  url: string;
  finished: Promise<void>;
  close(): Promise<void>;
}

/**
 * Serves the builder on 127.0.0.1.
 *
 * @throws {MaestroError} If the port cannot be had.
 */
export async function serveBuilder(
  project: Project,
  { page, installer, port = DEFAULT_PORT, named = [] }: ServerOptions,
): Promise<Serving> {
  const token = crypto.randomUUID().replaceAll("-", "");
  const app = createApp({ project, page, token, named, installer, port: () => port });
  let server!: Deno.HttpServer;
  try {
    port = await new Promise<number>((listening) => {
      server = Deno.serve(
        { hostname: "127.0.0.1", port, onListen: (address) => listening(address.port) },
        (request) => app.fetch(request),
      );
    });
  } catch (cause) {
    const reason = cause instanceof Deno.errors.AddrInUse ? "it is in use" : (cause as Error).message;
    throw new MaestroError(
      "setup",
      `Cannot listen on port ${port}: ${reason}`,
      "Choose another with --port, or any free one with --port 0",
      { cause },
    );
  }
  return {
    url: `http://127.0.0.1:${port}/#token=${token}`,
    finished: server.finished,
    close: () => server.shutdown(),
  };
}
