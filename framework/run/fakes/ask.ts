// Runs in place of a faked program, as `ask.js FOLDER ROLE PROGRAM ARGUMENTS…`. It prints the harness's answer, and
// tells its caller on descriptor 3 either the exit code or `real`.
import { writeSync } from "node:fs";
import { connect } from "node:net";
import { json } from "node:stream/consumers";

const [folder = "", role, ...words] = process.argv.slice(2);
// A socket's whole path may be too long to name.
process.chdir(folder);
const harness = connect("fakes.sock");
harness.end(JSON.stringify({ role, words }));
const { output = "", exitCode = "real" } = (await json(harness)) as { output?: string; exitCode?: number };
writeSync(3, String(exitCode));
// A reader such as `head` may leave early.
process.stdout.on("error", () => {}).write(output);
