// Signs in by OAuth with the official client in the working folder, reads the newest conversation and
// drafts a reply. It prints the address to consent at, and then what it read.

import { once } from "node:events";
import { createServer } from "node:http";
import { createRequire } from "node:module";

const installed = createRequire(`${process.cwd()}/`);
const { Client, StreamableHTTPClientTransport, UnauthorizedError } = installed(
  "@modelcontextprotocol/client",
);
const [url, body] = process.argv.slice(2);

const listener = createServer((_, response) => response.end("Connected"));
await once(listener.listen(0, "127.0.0.1"), "listening");
const answered = once(listener, "request");
const redirectUrl = `http://127.0.0.1:${listener.address().port}/back`;

const authProvider = {
  redirectUrl,
  clientMetadata: { client_name: "Aide", redirect_uris: [redirectUrl] },
  redirectToAuthorization: (address) => console.log(String(address)),
};
for (const name of ["clientInformation", "tokens", "codeVerifier", "discoveryState"]) {
  let held;
  authProvider[name] = () => held;
  authProvider[`save${name[0].toUpperCase()}${name.slice(1)}`] = (value) => {
    held = value;
  };
}

const client = new Client({ name: "tests", version: "1" });
const transport = () => new StreamableHTTPClientTransport(new URL(url), { authProvider });
const refused = transport();
await client.connect(refused).catch((error) => {
  if (!(error instanceof UnauthorizedError)) throw error;
});
const [request] = await answered;
await refused.finishAuth(new URL(request.url, redirectUrl).searchParams);
await client.connect(transport());

const call = async (name, given) =>
  (await client.callTool({ name, arguments: given })).structuredContent;
const [{ id }] = (await call("list_conversations", {})).conversations;
const read = await call("read_conversation", { id });
await call("draft_reply", { id, body });
console.log(JSON.stringify(read));
process.exit();
