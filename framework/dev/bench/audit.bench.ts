import { execFileSync } from "node:child_process";
import { readFileSync, statSync } from "node:fs";
import { join, resolve } from "node:path";
import { globSync } from "tinyglobby";
import { writeFileAtomically } from "../../base/files/atomic-write.ts";
import { MEGABYTE } from "../../base/input/text-file.ts";
import { findFiles } from "../../runtimes/transcripts/find-files.ts";
import { decoded } from "../../runtimes/transcripts/json.ts";
import { timeConduct } from "./command.ts";
import { atMost, type Benchmark, figure, type Measurement, secondsOf } from "./measurement.ts";
import { WRITERS } from "./transcripts.ts";
import { workingSession } from "./working-session.ts";

const TOTAL_BYTES = 400 * MEGABYTE;

/** Returns how the audit's summary must start. One session in ten commits after its tests failed. */
function generate(logs: string): string {
  let [bytes, files, careless] = [0, 0, 0];
  while (bytes < TOTAL_BYTES) {
    for (const [format, write] of Object.entries(WRITERS)) {
      const isCareless = files % 10 === 0;
      const text = write(workingSession(files, isCareless));
      writeFileAtomically(join(logs, `${files++}-${format}.log`), text);
      bytes += Buffer.byteLength(text);
      careless += Number(isCareless);
    }
  }
  // Otherwise the disk would still be writing the transcripts while the audit is timed.
  execFileSync("sync");
  return `Summary: ${files - careless}/${files} passed, ${careless} failed`;
}

function megabytesIn(files: string[]): number {
  return files.reduce((sum, file) => sum + statSync(file).size, 0) / MEGABYTE;
}

const audit: Benchmark = {
  title: "Auditing transcripts, by the suggested rules unless --config names a conduct.yaml",
  async run(folder: string, { transcripts, config }): Promise<Measurement[]> {
    const typed = (path: string): string => resolve(process.env.INIT_CWD ?? ".", path);
    const logs = transcripts ? typed(transcripts) : join(folder, "logs");
    const generated = transcripts ? undefined : generate(logs);
    writeFileAtomically(join(folder, "conduct.yaml"), config ? readFileSync(typed(config)) : "");
    const files = findFiles([logs], folder).map(({ path }) => path);
    const floor = await secondsOf(() => {
      for (const file of files) {
        const text = readFileSync(file, "utf8");
        for (const value of text.startsWith("{\n") ? [text] : text.split("\n")) decoded(value);
      }
    });
    const { seconds, peakMegabytes, stdout } = await timeConduct(["audit", logs], folder);
    const expected = (!config && generated) || "Summary: ";
    if (!stdout.includes(expected)) throw new Error(`Expected "${expected}", but the audit printed:\n${stdout}`);
    return [
      figure("Transcripts", files.length),
      figure("Their size", megabytesIn(files), " MB"),
      figure("Speed, storing and printing included", megabytesIn(files) / seconds, " MB/s"),
      atMost("Time, against only parsing the same JSON", seconds / floor, 3, "×"),
      atMost("Peak memory", peakMegabytes, 500, " MB"),
      figure("Stored", megabytesIn(globSync(".conduct/**", { cwd: folder, dot: true, absolute: true })), " MB"),
    ];
  },
};

export default audit;
