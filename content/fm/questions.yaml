version: 1
questions:
  - id: q001
    text: "Pick a door."
    answers: ["Steel, with a keypad", "Beads on strings", "A gap in the hedge", "Revolving, and fast"]
  - id: q002
    text: "The fridge stops humming. You…"
    answers: ["hum the note for it", "note the time", "sink into the quiet", "kick it back to life"]
  - id: q003
    text: "Snow is mostly…"
    answers: ["geometry", "ammunition", "a hush", "dead television"]
  - id: q004
    text: "Where does a dial tone go when nobody is listening?"
    answers: ["Out to sea", "Round the exchange again", "Dancing", "It holds, forever"]
  - id: q005
    text: "Choose something to keep time."
    answers: ["A dripping tap", "A caesium atom", "A pile driver", "A glacier"]
  - id: q006
    text: "The last train has gone. You…"
    answers: ["run the whole way", "watch the board reset", "ride a luggage trolley", "dissolve into the drizzle"]
  - id: q007
    text: "You have the whole night. Where do you spend it?"
    answers: ["By a lake full of stars", "In a basement, dancing", "In a spotless laboratory", "At the arcade"]
  - id: q008
    text: "Pick a light to leave on."
    answers: ["A warm amber radio dial", "A strobe", "A blinking cursor", "A jar of fireflies"]
  - id: q009
    text: "A signal arrives from far away. It sounds like…"
    answers: ["a slow song, welcoming you", "a list of coordinates", "someone giggling", "an engine getting closer"]
  - id: q010
    text: "How much does Tuesday weigh?"
    answers: ["Exactly 412 grams", "Less when it bounces", "As much as fog", "Ask the forklift"]
  - id: q011
    text: "Choose a floor."
    answers: ["Sprung and sticky", "White tile", "Deep moss", "Squares that light up"]
  - id: q012
    text: "A moth lands on the record. You…"
    answers: ["let it ride", "switch to 45", "count its laps", "blow, and it turns to dust"]
  - id: q013
    text: "The mountain would like you to…"
    answers: ["sit for a century", "climb faster", "check your altimeter", "yodel"]
  - id: q014
    text: "What does the number seven smell of?"
    answers: ["Hot solder", "Cold air and nothing", "Sherbet", "Smoke from a far field"]
  - id: q015
    text: "Pick a kind of rain."
    answers: ["Hammering on a van", "Too fine to fall", "One drop a minute", "Frogs"]
  - id: q016
    text: "You find a switch behind the wardrobe. You…"
    answers: ["label it", "flick it in rhythm", "leave it another decade", "follow the wire"]
  - id: q017
    text: "At four in the morning the city is…"
    answers: ["still pounding", "one long breath", "a circuit diagram", "run by foxes"]
  - id: q018
    text: "Choose a machine to inherit."
    answers: ["A pinball table", "A steam hammer", "An electron microscope", "A church organ"]
  - id: q019
    text: "The lake has frozen overnight. You…"
    answers: ["skim a stone to hear it chirp", "drill and measure", "lie down in the middle", "skate flat out"]
  - id: q020
    text: "A good echo should…"
    answers: ["never quite end", "answer back rudely", "arrive on schedule", "crumble on the way"]
  - id: q021
    text: "Who winds up the tide?"
    answers: ["A clerk with a brass key", "Ten thousand rowers", "Nobody; it is asleep", "Otters"]
  - id: q022
    text: "Pick a shape to live in."
    answers: ["A perfect cube", "A cloud of dots", "A wonky spiral", "An endless line"]
  - id: q023
    text: "The lift opens on a floor that is not listed. Inside is…"
    answers: ["a wall of bass", "rows of tape drives", "warm mist", "a ball pit"]
  - id: q024
    text: "Your ideal neighbour practises…"
    answers: ["one note, all year", "the kick drum", "Morse code", "tap dancing on stairs"]
  - id: q025
    text: "What is the opposite of a bell?"
    answers: ["A sponge", "A barcode", "A duck", "A mine shaft"]
  - id: q026
    text: "Choose a fabric."
    answers: ["Black rubber", "Gauze", "Bubble wrap", "Chain mail"]
  - id: q027
    text: "The power goes out. First you notice…"
    answers: ["how many stars there are", "your own pulse", "one smug little battery light", "the generator catching"]
  - id: q028
    text: "The future will be made of…"
    answers: ["glass and decimals", "beige plastic, again", "pollen", "jelly"]
  - id: q029
    text: "How far away is the middle of the night?"
    answers: ["Two more records", "Eleven point three miles", "It drifts", "You are lying on it"]
  - id: q030
    text: "Pick a seat."
    answers: ["On top of the speaker", "The back of an empty chapel", "Mission control", "A seesaw"]
  - id: q031
    text: "A fax arrives, thirty years late. It says…"
    answers: ["PAPER JAM", "knock knock", "something too faded to read", "KEEP MOVING"]
  - id: q032
    text: "Fog is the sky's way of…"
    answers: ["lying down", "losing its edges", "clearing the screen", "playing peekaboo"]
  - id: q033
    text: "What do pylons talk about?"
    answers: ["Load and frequency", "The same vowel, always", "Marching on the city", "Birds' cold feet"]
  - id: q034
    text: "Choose a stone."
    answers: ["Cut diamond", "Pumice", "A good skimmer", "Coal, by the ton"]
  - id: q035
    text: "The washing machine reaches its spin. You…"
    answers: ["dance until it stops", "admire the programme", "drift off", "race it across the kitchen"]
  - id: q036
    text: "The best part of a record is…"
    answers: ["the crackle before it", "the locked groove", "the catalogue number", "when the kick comes back"]
  - id: q037
    text: "If zero made a noise, what would it be?"
    answers: ["One very thin beep", "A cathedral breathing", "Boing", "Game over"]
  - id: q038
    text: "Pick a road."
    answers: ["A tunnel at ninety", "Salt flat, no markings", "Hairpins on a scooter", "Whichever the sand has covered"]
  - id: q039
    text: "You are left in charge of a lighthouse. You…"
    answers: ["keep immaculate logs", "oil the gears", "speed up the lamp", "watch the grey all winter"]
  - id: q040
    text: "A minute should last…"
    answers: ["sixty seconds precisely", "until the ice melts", "128 beats", "a different time each go"]
  - id: q041
    text: "Where does the lost sock think it is?"
    answers: ["On holiday", "In deep space", "Level two", "Everywhere, as lint"]
  - id: q042
    text: "Choose an insect."
    answers: ["A cricket with hiccups", "A haze of midges", "A clockwork beetle", "A bee in amber"]
  - id: q043
    text: "Thunder, a long way off. You…"
    answers: ["count the seconds", "drive towards it", "let it roll through you", "shout encore"]
  - id: q044
    text: "The attic is full of…"
    answers: ["dust in a sunbeam", "old computers, still on", "squirrels with marbles", "one low note"]
  - id: q045
    text: "What colour is the inside of a wire?"
    answers: ["Surgical white", "Furnace red", "Phosphor green", "A sort of shimmer"]
  - id: q046
    text: "Pick a way to cross water."
    answers: ["Stepping stones", "A night hydrofoil", "A chain ferry", "Evaporate"]
  - id: q047
    text: "The DJ has fallen asleep. You…"
    answers: ["take over, harder", "fetch a blanket", "add a kazoo", "let the loop run"]
  - id: q048
    text: "Silence is best served…"
    answers: ["chilled, in thin slices", "by the ocean", "between two kicks", "with sprinkles"]
  - id: q049
    text: "How many corners has the wind?"
    answers: ["Millions, all tiny", "None; it is one long side", "Eight, in this version", "Three and a half"]
  - id: q050
    text: "Choose a window."
    answers: ["A porthole, far below", "Steamed up", "640 by 480", "The night bus, top deck"]
  - id: q051
    text: "A vending machine says your name. You…"
    answers: ["ask for its serial number", "insert another coin", "give it a nickname", "stand very still"]
  - id: q052
    text: "Underneath the pavement there is…"
    answers: ["a club that never shut", "a black, level lake", "cable, neatly numbered", "seed, waiting to blow away"]
  - id: q053
    text: "What does a magnet miss?"
    answers: ["The north, constantly", "Its scattered filings", "The cassette years", "Doing tricks"]
  - id: q054
    text: "Pick a number."
    answers: ["0.0001", "256", "Four, four, four, four", "Eleventy"]
  - id: q055
    text: "You wake on a chairlift in cloud. You…"
    answers: ["swing your legs", "listen to the pulleys", "forget which way is up", "hope it never arrives"]
  - id: q056
    text: "The moon is really…"
    answers: ["a calibration target", "a gong, still ringing", "a lost ping-pong ball", "a headlight"]
  - id: q057
    text: "When does an echo become a room?"
    answers: ["On the ninth repeat", "When the walls melt", "When the crowd arrives", "It always was one"]
  - id: q058
    text: "Choose a tool."
    answers: ["Tweezers", "A sledgehammer", "A feather duster", "A ratchet"]
  - id: q059
    text: "The kettle is about to boil. You attend to…"
    answers: ["the first tiny ticks", "the rising roar", "the steam on the ceiling", "its ridiculous whistle"]
  - id: q060
    text: "Every staircase secretly wants to be…"
    answers: ["an escalator", "a xylophone", "a plain", "a bar chart"]
  - id: q061
    text: "What is the speed of dark?"
    answers: ["Faster than the motorway", "It has never moved", "One frame at a time", "It sort of seeps"]
  - id: q062
    text: "Pick a bird."
    answers: ["A heron, not moving", "Ten thousand starlings", "A woodpecker on overtime", "A cuckoo, from the clock"]
  - id: q063
    text: "Someone hands you an unmarked cassette. You hope for…"
    answers: ["a warehouse in 1992", "a game that still loads", "an hour of wind", "children inventing a language"]
  - id: q064
    text: "Winter begins when…"
    answers: ["the sensor reads zero", "the valley stops", "the air turns to powder", "someone falls over"]
  - id: q065
    text: "Who is the test card for?"
    answers: ["The engineers", "The insomniacs", "The other televisions", "The clown"]
  - id: q066
    text: "Choose a drink."
    answers: ["Distilled water", "A third espresso", "Something with a twisty straw", "Tea, gone cold hours ago"]
  - id: q067
    text: "You drop a tray of ball bearings. They…"
    answers: ["form a grid", "take the stairs, one by one", "hiss away like surf", "start up the factory"]
  - id: q068
    text: "A tunnel is a good place to…"
    answers: ["accelerate", "hold one note", "honk", "lose the signal"]
  - id: q069
    text: "What would a triangle order for lunch?"
    answers: ["Three identical peas", "Whatever goes ting", "Chips, 8-bit", "Raw iron"]
  - id: q070
    text: "Pick a planet's weather."
    answers: ["A storm three centuries old", "Diamond sleet", "Pink dust, drifting", "Airless and clear"]
  - id: q071
    text: "The hotel corridor does not end. You…"
    answers: ["break into a run", "check the room numbers", "knock and hide", "become the carpet"]
  - id: q072
    text: "Your heart, if asked, would rather be…"
    answers: ["a piston", "a tide", "a quartz crystal", "a rubber ball"]
  - id: q073
    text: "How old is static?"
    answers: ["Older than the stars", "New every instant", "Born in 1982", "Old enough to get in"]
  - id: q074
    text: "Choose a garden."
    answers: ["Raked gravel", "Dandelion clocks", "Crazy golf", "A server farm"]
  - id: q075
    text: "A satellite passes overhead. You…"
    answers: ["write down its bearing", "wave both arms", "beep back", "feel the size of the sky"]
  - id: q076
    text: "The basement smells of…"
    answers: ["smoke machine", "warm circuit boards", "wet stone and centuries", "burst balloons"]
  - id: q077
    text: "What does ice remember?"
    answers: ["Every bubble, in order", "One very long winter", "Being mist", "A cocktail party"]
  - id: q078
    text: "Pick a button."
    answers: ["Turbo", "Hold", "Shuffle", "Reset to factory settings"]
  - id: q079
    text: "The photocopier is copying its own copies. By morning there is…"
    answers: ["a soft grey blizzard", "one perfect dot", "a small cartoon dog", "page 9,999, and counting"]
  - id: q080
    text: "To hear properly, you need to…"
    answers: ["stand by the subwoofer", "stop for a week", "remove all reflections", "hang upside down"]
  - id: q081
    text: "Where does a circle start?"
    answers: ["At zero degrees", "On the downbeat", "Wherever you tickle it", "It never did"]
  - id: q082
    text: "Choose a metal."
    answers: ["Mercury, in beads", "Bronze, long after the strike", "Hot rolled steel", "Tin, with a wind-up key"]
  - id: q083
    text: "You have the swimming pool to yourself. You…"
    answers: ["float", "do lengths until it hurts", "cannonball", "test the chlorine"]
  - id: q084
    text: "The desert at noon is…"
    answers: ["a blank white page", "one held chord", "sand, rearranging itself", "a drum skin"]
  - id: q085
    text: "What is the escalator's ambition?"
    answers: ["To repeat without error", "To reach the clouds", "To go much faster", "To try sideways"]
  - id: q086
    text: "Pick a pocket's contents."
    answers: ["Arcade tokens", "Crumbs and sea glass", "A micrometer", "Earplugs and a cloakroom ticket"]
  - id: q087
    text: "The radiator starts knocking. You…"
    answers: ["knock back, off the beat", "decode it", "add a bassline", "wait for spring"]
  - id: q088
    text: "A map should show…"
    answers: ["every coordinate", "only the deep water", "where the mist was", "the bonus levels"]
  - id: q089
    text: "How does a shadow warm up?"
    answers: ["Star jumps", "It lengthens, slowly", "By blurring", "Laps of the car park"]
  - id: q090
    text: "Choose an hour."
    answers: ["Noon, under fluorescent tubes", "Two, with the room heaving", "Dusk, coming apart", "The one the clocks skip"]
  - id: q091
    text: "An old modem begins to sing. You…"
    answers: ["know all the words", "plot the spectrum", "do the funny bit", "hear distant surf"]
  - id: q092
    text: "The forest is loudest when…"
    answers: ["every leaf whispers", "the sawmill starts", "the acorns drop", "it holds its breath"]
  - id: q093
    text: "What lives between two stations?"
    answers: ["A fine silver dust", "Someone reading numbers", "Pirates with a drum machine", "A whale"]
  - id: q094
    text: "Pick a toy."
    answers: ["A spring that walks downstairs", "A tin robot", "A snow globe", "A top that never falls"]
  - id: q095
    text: "You are given one brick. You…"
    answers: ["measure it", "beat it on a skip", "grind it into red wind", "wait for more to fall in rows"]
  - id: q096
    text: "Sleep arrives like…"
    answers: ["a ship in the dark", "a shutdown sequence", "scattering seeds", "a puppy"]
  - id: q097
    text: "Why is the horizon so straight?"
    answers: ["Tight tolerances", "It is resting", "Low resolution", "From being chased"]
  - id: q098
    text: "Choose a bridge."
    answers: ["Rope, and bouncy", "Iron, under freight", "One lost in cloud", "One that hums in the wind"]
  - id: q099
    text: "The supermarket is empty and all the tills are beeping. You…"
    answers: ["conduct", "find the faulty one", "ride a trolley at speed", "lie down by the freezers"]
  - id: q100
    text: "The sea is practising…"
    answers: ["one long vowel", "its shingle", "demolition", "silly walks"]
  - id: q101
    text: "What does a pixel do on its day off?"
    answers: ["Stays off", "Blurs a little", "Hops next door", "Blinks, out of habit"]
  - id: q102
    text: "Pick a handwriting."
    answers: ["Dot matrix", "Skywriting, an hour later", "Crayon", "Laser etched"]
  - id: q103
    text: "A stranger taps a rhythm on the train window. You…"
    answers: ["answer in fives", "stamp along", "watch the rain instead", "name the time signature"]
  - id: q104
    text: "The inside of a piano is…"
    answers: ["a dark, ringing hall", "eighty-eight small machines", "a playground for mice", "felt dust and whispers"]
  - id: q105
    text: "How deep is a mirror?"
    answers: ["Four millimetres", "It has no bottom", "Two screens, then it wraps", "Deep enough to paddle"]
  - id: q106
    text: "Choose a fire."
    answers: ["A blast furnace", "A pilot light", "Sparks going up", "Popcorn"]
  - id: q107
    text: "You reach the summit and find a socket. You plug in…"
    answers: ["a seismometer", "the whole sound system", "a games console", "nothing; it already hums"]
  - id: q108
    text: "Dust is just…"
    answers: ["a slow kind of weather", "unsorted data", "shy confetti", "time, lying down"]
  - id: q109
    text: "What is the traffic light thinking at 3 a.m.?"
    answers: ["Red, green, amber, repeat", "Go, go, go", "Perhaps purple", "Red, and only red"]
  - id: q110
    text: "Pick something to count."
    answers: ["Prime numbers", "Sleepers under a fast train", "Raindrops on a lake", "Extra lives"]
  - id: q111
    text: "The tape has been left in the sun. Now it sounds…"
    answers: ["like a melted fairground", "like flakes of itself", "twice as slow and golden", "heavier, somehow"]
  - id: q112
    text: "A proper nightclub needs only…"
    answers: ["a kick and a red bulb", "one thin white laser", "fog to the ceiling", "a trampoline"]
  - id: q113
    text: "Which is the loneliest vowel?"
    answers: ["Ooooo, across a valley", "The i, with its one dot", "A breathy sort of h", "The robot's E"]
  - id: q114
    text: "Choose a place to wait."
    answers: ["An airlock", "A cave behind a waterfall", "A loading screen", "The starting blocks"]
  - id: q115
    text: "Hail begins on the greenhouse. You…"
    answers: ["bet on the bounces", "hear it blur into a wash", "grade it by diameter", "drum along on a bucket"]
  - id: q116
    text: "The oldest machine in the world is still…"
    answers: ["carrying the one", "warming up", "pounding something flat", "shedding flakes of rust"]
  - id: q117
    text: "What do fish think rain is?"
    answers: ["Applause", "Incoming data", "The sky dissolving", "Nothing; too deep here"]
  - id: q118
    text: "Pick a line."
    answers: ["A hairline", "A bassline", "A conga line", "An assembly line"]
  - id: q119
    text: "You may keep one sound from your kitchen. You keep…"
    answers: ["the microwave's three beeps", "the freezer's long chord", "sugar being poured", "the knife, chopping fast"]
  - id: q120
    text: "Midnight tastes of…"
    answers: ["sweat and liquorice", "cold, still water", "a nine-volt battery", "popping candy"]
  - id: q121
    text: "Where do the minutes go when the clocks change?"
    answers: ["Into an audited account", "They scatter like spores", "To the afterparty", "Back to the start of the tape"]
  - id: q122
    text: "Choose a wall."
    answers: ["Concrete, shaking", "Gallery white", "A canyon, miles off", "Inflatable"]
  - id: q123
    text: "The orchestra is tuning and never stops. You…"
    answers: ["wish for nothing else", "offer them 440 exactly", "start clapping in four", "hear it fray into insects"]
  - id: q124
    text: "A glacier's favourite dance is…"
    answers: ["the very slow lean", "the crumble", "the robot", "the stomp"]
  - id: q125
    text: "What shape is a hiccup?"
    answers: ["A lopsided star", "A single spike", "A square wave", "A puff"]
  - id: q126
    text: "Pick a messenger."
    answers: ["A pneumatic tube", "A motorbike at night", "Thistledown", "A parrot who improvises"]
  - id: q127
    text: "You open the back of the radio. Inside there is…"
    answers: ["a tiny marching band", "a wide, dark plain", "exactly what the diagram says", "a cloud of moths"]
  - id: q128
    text: "The motorway at night is…"
    answers: ["a pulse to follow", "a river heard from bed", "red dots and white dots", "a racing game"]
  - id: q129
    text: "How long is a piece of thunder?"
    answers: ["Eight bars", "All afternoon", "6.2 seconds", "It comes in crumbs"]
  - id: q130
    text: "Choose a kind of glass."
    answers: ["A microscope slide", "Frosted", "Marbles", "A wet wine glass, singing"]
  - id: q131
    text: "The museum locks you in. You head for…"
    answers: ["the working engines", "the whale", "the things with handles to turn", "the drawers of pinned specimens"]
  - id: q132
    text: "Before the beginning there was…"
    answers: ["a hum", "a count-in", "a READY prompt", "a false start"]
  - id: q133
    text: "What does the aerial feel?"
    answers: ["Pins and needles", "One clean frequency", "Ticklish", "The storm coming on"]
  - id: q134
    text: "Pick a way to fall."
    answers: ["Like ash", "Like a hammer", "Like blocks, into place", "Like a cat, on purpose"]
  - id: q135
    text: "A lake appears where the car park was. You…"
    answers: ["take a sample", "launch a rubber duck", "sit until it is normal", "get the speedboat"]
  - id: q136
    text: "Your footsteps would prefer…"
    answers: ["a steel gantry", "fresh powder", "a giant keyboard", "to stop"]
  - id: q137
    text: "Who taught the cicadas?"
    answers: ["A sewing machine", "The heat haze", "A drill sergeant", "A signal generator"]
  - id: q138
    text: "Choose a blue."
    answers: ["Error screen", "The bottom of the sea", "Woodsmoke", "Police light, passing"]
  - id: q139
    text: "The cash machine offers you a song instead. You choose…"
    answers: ["the one with the bleeps", "the one with no end", "the one that trips over itself", "the loud one"]
  - id: q140
    text: "An empty stadium is for…"
    answers: ["one click, and its echo", "wind and wrappers", "sprinting", "hide and seek"]
  - id: q141
    text: "What is under the last page of the calendar?"
    answers: ["Bedrock", "January, reloading", "Graph paper", "A spring-loaded snake"]
  - id: q142
    text: "Pick a knot."
    answers: ["A tangle of headphones", "One pulled tight by a tug", "A topologist's", "One coming undone in water"]
  - id: q143
    text: "You are the night shift at an observatory. Tonight you…"
    answers: ["log faint pulses", "let the sky turn", "spin the dome for fun", "feed in punched cards"]
  - id: q144
    text: "How does a volcano keep its temper?"
    answers: ["It does not", "One breath an age", "By counting in binary", "By letting off steam"]
  - id: q145
    text: "Choose a holiday."
    answers: ["A monastery above the clouds", "Three days in a power station", "A clean room", "Inside a pinball machine"]
  - id: q146
    text: "The streetlights come on one by one. You…"
    answers: ["race them", "predict the next", "squint until they smear", "take the credit"]
  - id: q147
    text: "A memory wears out like…"
    answers: ["a cliff, grain by grain", "a cartridge you blow on", "a dance floor", "it doesn't; it's lossless"]
  - id: q148
    text: "What would the ceiling fan say, given a word?"
    answers: ["Again", "Ommm", "Wheee", "Faster"]
  - id: q149
    text: "Pick a crowd."
    answers: ["Shoulder to shoulder, jumping", "Plankton", "Penguins", "Nobody for a hundred miles"]
  - id: q150
    text: "A parcel on the doorstep is ticking. It turns out to be…"
    answers: ["a Geiger counter", "jumping beans", "a wind-up orchestra", "melting ice"]
  - id: q151
    text: "The first thing to thaw is…"
    answers: ["one drip, very exact", "the smell of everything", "the river, all at once", "nothing, this year"]
  - id: q152
    text: "What comes after infinity?"
    answers: ["An overflow error", "More of the same, softly", "The encore", "Biscuits"]
  - id: q153
    text: "Choose how this ends."
    answers: ["A clean cut", "A fade that takes all night", "Lights up, ears ringing", "Insert coin to continue"]
