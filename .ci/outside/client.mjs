// Talks to a server through either generation of the TypeScript client, and prints what it got as JSON.
// Usage: node client.mjs older|stateless URL-OR-COMMAND [ARGUMENT…]
import * as stateless from "@modelcontextprotocol/client";
import * as statelessStdio from "@modelcontextprotocol/client/stdio";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { StreamableHTTPClientTransport } from "@modelcontextprotocol/sdk/client/streamableHttp.js";

const [generation, command, ...args] = process.argv.slice(2);
const url = command.startsWith("http://") ? new URL(command) : undefined;
const identity = { name: "ci", version: "1" };

/** @returns {Promise<Client>} */
async function connectOlder() {
  const client = new Client(identity);
  await client.connect(url ? new StreamableHTTPClientTransport(url) : new StdioClientTransport({ command, args }));
  return client;
}

/** @returns {Promise<stateless.Client>} */
async function connectStateless() {
  const client = new stateless.Client(identity, { versionNegotiation: { mode: { pin: "2026-07-28" } } });
  await client.connect(
    url ? new stateless.StreamableHTTPClientTransport(url) : new statelessStdio.StdioClientTransport({ command, args }),
  );
  return client;
}

const client = await (generation === "older" ? connectOlder() : connectStateless());
const answers = [
  await client.listTools(),
  await client.listResourceTemplates(),
  await client.callTool({ name: "get_api", arguments: { id: "addBook" } }),
  await client.readResource({ uri: "openapi://components/schemas/Loan" }),
  await client.complete({ ref: { type: "ref/resource", uri: "openapi://{field}" }, argument: { name: "field", value: "web" } }),
];
console.log(JSON.stringify(answers));
await client.close();
