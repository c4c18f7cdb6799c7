// Loaded into the agent CLIs that run on Node. NODE_OPTIONS does not take these flags.
require("node:v8").setFlagsFromString("--no-opt --liftoff-only");
