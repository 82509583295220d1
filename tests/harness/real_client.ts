import { findClient } from "../support/clients.ts";
import type { Client } from "../support/mock_model.ts";
import { findProgram } from "../support/needs.ts";
import { testOffline } from "../support/offline.ts";

/** Gives a module its way to test a real client, which then has no network but loopback. */
export function clientTests(module: string) {
  return (client: Client, name: string, fn: () => unknown) =>
    testOffline(
      module,
      `${client} under $MAESTRO_CLIENTS, and tmux`,
      findClient(client) && findProgram("tmux"),
      `${client}: ${name}`,
      fn,
    );
}
