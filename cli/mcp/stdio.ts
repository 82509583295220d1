// @ts-types="@modelcontextprotocol/sdk/shared/stdio"
import { deserializeMessage, serializeMessage } from "@modelcontextprotocol/sdk/shared/stdio.js";
// @ts-types="@modelcontextprotocol/sdk/shared/transport"
import type { Transport } from "@modelcontextprotocol/sdk/shared/transport.js";
import type { Server } from "@modelcontextprotocol/sdk/server";
import { writeAll } from "../../engine/store/disk.ts";

/**
 * Serves until the client closes stdin. The SDK's own stdio transport never notices that.
 */
export async function serveStdio(server: Server): Promise<void> {
  const transport: Transport = {
    start: () => Promise.resolve(),
    close: () => Promise.resolve(transport.onclose?.()),
    send: (message) => Promise.resolve(writeAll(Deno.stdout, serializeMessage(message))),
  };
  await server.connect(transport);
  let rest = "";
  for await (const text of Deno.stdin.readable.pipeThrough(new TextDecoderStream())) {
    const lines = text.split("\n");
    lines[0] = rest + lines[0];
    rest = lines.pop()!;
    for (const line of lines.filter((line) => line.trim())) {
      try {
        transport.onmessage!(deserializeMessage(line));
      } catch {
        await transport.send({
          jsonrpc: "2.0",
          error: { code: -32700, message: "A line is not a JSON-RPC message" },
        });
      }
    }
  }
  // This withdraws any form that is still open.
  await server.close();
}
