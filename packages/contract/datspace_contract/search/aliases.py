"""The names that every network knows. An owner adds to them in site.toml."""

# Each name with its other spellings. One with none is here so that it is never taken for a typo
# or for part of a word: Scala is not in "scalable", nor Java in JavaScript.
ALIASES: dict[str, list[str]] = {
    ".NET": ["dotnet", "dot net"],
    "accessibility": ["a11y"],
    "Amazon Web Services": ["AWS"],
    "Angular": ["AngularJS"],
    "artificial intelligence": ["AI"],
    "C#": ["csharp", "C sharp"],
    "C++": ["cpp", "cplusplus"],
    "CI/CD": ["cicd"],
    "continuous integration": ["CI"],
    "D3": ["d3js"],
    "Elasticsearch": ["Elastic Search"],
    "Express": ["Express.js", "expressjs"],
    "F#": ["fsharp"],
    "Go": ["golang"],
    "Google Cloud": ["GCP", "Google Cloud Platform"],
    "infrastructure as code": ["IaC"],
    "internationalization": ["internationalisation", "i18n"],
    "Java": [],
    "JavaScript": ["JS", "ECMAScript"],
    "Kubernetes": ["k8s"],
    "large language model": ["large language models", "LLM", "LLMs"],
    "localization": ["localisation", "l10n"],
    "Lua": [],
    "machine learning": ["ML"],
    "Model Context Protocol": ["MCP"],
    "MongoDB": ["Mongo"],
    "natural language processing": ["NLP"],
    "Next.js": ["nextjs"],
    "Node.js": ["nodejs", "Node"],
    "Nuxt": ["Nuxt.js", "nuxtjs"],
    "Objective-C": ["objc", "objectivec"],
    "observability": ["o11y"],
    "OpenTelemetry": ["OTel"],
    "Perl": [],
    "PostgreSQL": ["Postgres", "psql", "pgsql"],
    "Protocol Buffers": ["protobuf"],
    "Python": ["python3"],
    "R": ["rlang", "rstats"],
    "React": ["React.js", "reactjs"],
    "REST": ["RESTful"],
    "Ruby on Rails": ["Rails", "RoR"],
    "Rust": ["rustlang"],
    "Scala": [],
    "scikit-learn": ["sklearn"],
    "site reliability engineering": ["SRE"],
    "SQL Server": ["MSSQL"],
    "Tailwind": ["tailwindcss"],
    "test-driven development": ["TDD"],
    "Three.js": ["threejs"],
    "TypeScript": ["TS"],
    "user experience": ["UX"],
    "user interface": ["UI"],
    "Visual Studio Code": ["VS Code", "vscode"],
    "Vue": ["Vue.js", "vuejs"],
    "WebAssembly": ["Wasm"],
}

# Names that are also everyday words, letters or units, with the capitals that tell them apart.
ALSO_COMMON = frozenset(
    "Access AI Angular Apex Astro Babel Backbone Beam Blender Bootstrap Bun C Cargo Celery Chef "  # noqa: SIM905
    "CI Combine Compose Consul Crystal Cucumber D Dart Eclipse Electron Elixir Elm Ember Envoy "
    "Excel Expo Express Fabric Flask Flutter Flux Forth Gin Go Hack Helm Hibernate Hive Ionic IT "
    "Jest Lambda Less Lit Logic Make Max Meteor ML Mocha Nest Nim Node Nomad Notion Office Oracle "
    "Outlook Packer Parcel Phoenix Pig Processing Puppet R Racket RAG Rails Ray React Remix REST "
    "Rocket Ruby Rust Salt Scheme Scratch Sentry Shell Sketch Slack SOAP Solid Spark Spring Storm "
    "Stripe Swift Teams Tornado TS Unity Unreal Vagrant Vault Windows Word Yarn Zig".split()
)
