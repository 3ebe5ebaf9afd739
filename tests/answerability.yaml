# Questions that someone hiring would ask, each with the one call that must answer it.
- question: What has he built?
  tool: list_stations
  input: {}
  mustContain: [datspace, agent-native-interface]

- question: Has he done anything with music?
  tool: search
  input: { query: SuperCollider }
  mustContain: [patter, datspace-fm]

- question: Is there something I can listen to now?
  tool: get_work
  input: { slug: datspace-fm }
  mustContain: ["https://datspace.fm", Clef Flash]

- question: When did Mixpanel Headless ship, and where is its code?
  tool: get_work
  input: { slug: mixpanel-headless }
  mustContain: [github.com/mixpanel/mixpanel-headless, "May 21, 2026"]

- question: Has he shipped on Cloudflare?
  tool: search
  input: { query: Cloudflare }
  mustContain: [datspace]

- question: How do I reach him?
  tool: get_profile
  input: {}
  mustContain: [jared@datspace.io]

- question: Can I read this from a terminal?
  tool: get_work
  input: { slug: agent-native-interface }
  mustContain: [npx datspace]

- question: Where is the source of this site?
  tool: get_work
  input: { slug: datspace }
  mustContain: [github.com/discohead/datspace]

- question: Which work lives on which domain?
  tool: get_graph
  input: {}
  mustContain: [datspace.io, datspace.ai, lives-on]

- question: When was this last deployed?
  tool: get_ledger
  input: { type: deploy, limit: 3 }
  mustContain: ['"type":"deploy"', commit]

- question: What if I ask for a work that does not exist?
  tool: get_work
  input: { slug: no-such-work }
  mustError: not_found

- question: Can I write without leaving a real address?
  tool: transmit
  input: { reply_to: not-an-email, body: Hello }
  mustError: invalid_input
