// Writes fixtures/examples again from the stories.

import { rmSync } from "node:fs";
import { EXAMPLES_HOME, exampleFiles } from "../fixtures/stories/examples.ts";
import { writeFiles } from "../fixtures/stories/logs.ts";

const files = exampleFiles();
rmSync(EXAMPLES_HOME, { recursive: true, force: true });
writeFiles(EXAMPLES_HOME, files);
