# Example questions for the fm band: at least seven, with four answers each. Share links hold the
# ids and the answers' order, so keep both once you are live.
version: 1
questions:
  - id: q001
    text: Where do you sit on a ferry?
    answers: [At the bow, By the engine, In the cafe, I pace]
  - id: q002
    text: Your garden is mostly...
    answers: [straight rows, brambles, gravel, a rumour]
  - id: q003
    text: Choose a tool.
    answers: [A tuning fork, A sledgehammer, A soft brush, A stopwatch]
  - id: q004
    text: The best hour is...
    answers: [dawn, noon, dusk, the one nobody sees]
  - id: q005
    text: A parcel arrives with no label. You...
    answers: [weigh it, shake it, tear it open, leave it be]
  - id: q006
    text: Which water?
    answers: [A still pond, A weir, Drizzle, Ice]
  - id: q007
    text: How does the story end?
    answers: [Where it began, With a bang, It fades, Mid-sentence]
