# What your visitors will ask, each with the one call that must answer it. `datspace check` and
# every deploy run these, so change them with the content.
- question: What has Robin made?
  tool: list_stations
  mustContain: [tide-clock, seed-library]

- question: Is there anything about the sea?
  tool: search
  input: { query: tide }
  mustContain: [tide-clock]

- question: What did the seed library show?
  tool: get_work
  input: { slug: seed-library }
  mustContain: [More beans came back]

- question: How do I make contact?
  tool: get_profile
  mustContain: [robin@example.com]

- question: When was this last deployed?
  tool: get_ledger
  input: { type: deploy, limit: 1 }
  mustContain: ['"type":"deploy"']

- question: Can I write without a real address?
  tool: transmit
  input: { reply_to: nobody, body: Hello }
  mustError: invalid_input
