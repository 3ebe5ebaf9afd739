// The least that a JavaScript Worker could do for a call: one rate-limit check, one chained
// append, and the body and headers that ours replied with (the var REPLIES).

import { DurableObject } from "cloudflare:workers";
import { createHash } from "node:crypto";

export class Ledger extends DurableObject {
  constructor(ctx, env) {
    super(ctx, env);
    ctx.storage.sql.exec(
      "CREATE TABLE IF NOT EXISTS events (seq INTEGER PRIMARY KEY, at, type, data, prev_hash, hash)",
    );
  }

  head() {
    const newest = "SELECT seq, hash FROM events ORDER BY seq DESC LIMIT 1";
    return this.ctx.storage.sql.exec(newest).toArray()[0] ?? { seq: 0, hash: "0".repeat(64) };
  }

  append(data) {
    const head = this.head();
    const event = { at: new Date().toISOString(), data, seq: head.seq + 1, type: "agent.call" };
    const hash = createHash("sha256").update(`${head.hash}\n${JSON.stringify(event)}`).digest("hex");
    const row = [event.seq, event.at, event.type, JSON.stringify(data), head.hash, hash];
    this.ctx.storage.sql.exec("INSERT INTO events VALUES (?, ?, ?, ?, ?, ?)", ...row);
  }
}

export default {
  async fetch(request, env, ctx) {
    const path = new URL(request.url).pathname;
    const ledger = env.LEDGER.getByName("ledger");
    if (path === "/ledger.json") return Response.json({ events: [await ledger.head()] });
    const key = request.headers.get("cf-connecting-ip");
    if (!(await env.AGENT_LIMIT.limit({ key })).success) return new Response(null, { status: 429 });
    const tool = request.method === "POST" ? (await request.json()).params.name : path;
    ctx.waitUntil(ledger.append({ surface: "json", tool }));
    const { body, headers } = env.REPLIES[path];
    return new Response(body, { headers });
  },
};
