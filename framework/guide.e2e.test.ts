// Follows docs/guide.md: writes its files, runs its commands, and compares what they print with what it shows.
import { readFileSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { stringify } from "yaml";
import { git } from "./base/files/git.ts";
import { shippedFile } from "./base/files/shipped.ts";
import { type Act, WRITERS } from "./dev/bench/transcripts.ts";
import { guideBlocks } from "./dev/testing/manual.ts";
import { lacksRuntime } from "./dev/testing/programs.ts";
import { TestProject } from "./dev/testing/project.ts";
import { blockedNetwork } from "./dev/testing/runtimes.ts";
import { calling, STAND_IN_KEY, standIn } from "./dev/testing/stand-in.ts";

const PEERS = Object.entries(JSON.parse(readFileSync(shippedFile("package.json"), "utf8")).peerDependencies).map(
  (peer) => peer.join("@"),
);
const DAY = 24 * 60 * 60;
const [change, tests, commit]: Act[] = [
  { edit: "src/cart.js" },
  { run: "npm test", exit: 0 },
  { run: 'git commit -am "Fix the cart"', exit: 0 },
];
const SESSIONS = {
  "last-month": { daysAgo: 30, text: "Fix the prices.", acts: [change, commit] },
  monday: { daysAgo: 3, text: "Fix the cart's total.", acts: [change, tests, commit] },
  tuesday: { daysAgo: 2, text: "Round the cart's total.", acts: [change, tests, change, commit] },
};

/** It runs the tests only when an instruction says so. */
function answer({ body }) {
  const sent = JSON.stringify(body.messages);
  const told = sent.includes("Run `npm test` before every commit");
  const commands = [
    "echo 'export const TAX_PERCENT = 20;' > src/tax.js",
    ...(told ? ["npm test"] : []),
    "git commit -am Tax",
  ];
  const steps = sent.includes("tax rate")
    ? commands.map((command) => calling("Bash", { command }))
    : [calling("Write", { file_path: "src/add.js", content: "" })];
  return steps[sent.split('"type":"tool_result"').length - 1] ?? { say: "Done." };
}

function shopWithSessions() {
  const project = new TestProject({
    "package.json": JSON.stringify({ scripts: { test: "true" } }),
    "src/tax.js": "export const TAX_PERCENT = 19;\n",
  });
  const sessions = new TestProject();
  for (const [id, { daysAgo, text, acts }] of Object.entries(SESSIONS)) {
    const file = `.claude/projects/-home-me-shop/${id}.jsonl`;
    const turns = [{ text, steps: acts.map((act) => [act]) }];
    sessions.write({ [file]: WRITERS["claude-code"]({ id, root: "/home/me/shop", turns }) });
    const time = Date.now() / 1000 - daysAgo * DAY;
    utimesSync(sessions.path(file), time, time);
  }
  return { project, home: sessions.root };
}

/** "…" stands for any text, and lines may be wrapped and indented otherwise. */
function expectShown(printed: string, shown: string) {
  const flat = (text: string) => text.replace(/\s+/g, " ").trim();
  let rest = flat(printed);
  for (const piece of shown.split("…").map(flat)) {
    expect(rest).toContain(piece);
    rest = rest.slice(rest.indexOf(piece) + piece.length);
  }
}

test.skipIf(lacksRuntime("claude-code"))(
  "the guide leads from a CLAUDE.md to a gate and a guard",
  { timeout: 600_000 },
  async () => {
    const { project, home } = shopWithSessions();
    const { url } = await standIn(answer);
    const env = { ...(await blockedNetwork()).env, HOME: home, ANTHROPIC_API_KEY: STAND_IN_KEY };
    const commitAll = async () => {
      const plain = { PATH: process.env.PATH, HOME: home, GIT_CONFIG_NOSYSTEM: "1" };
      const author = ["-c", "user.name=Test", "-c", "user.email=test@example.invalid"];
      for (const args of [["init"], ["add", "."], [...author, "commit", "-m", "Work"]])
        await git(project.root, args, plain);
    };
    await commitAll();

    const codes = [];
    let printed = "";
    for (const { language, file, code } of guideBlocks) {
      const endpoint = file === "conduct.yaml" ? stringify({ runtimes: { "claude-code": { baseURL: url } } }) : "";
      if (file) project.write({ [file]: code + endpoint });
      else if (language === "text") expectShown(printed, code);
      else {
        printed = "";
        for (const line of code.trim().split("\n")) {
          if (line.startsWith("git ")) await commitAll();
          else if (line.startsWith("npm install ")) expect(PEERS).toContain(line.split(" ").at(-1));
          else {
            const words = line.replace("npx --no conduct ", "").split(" ");
            const args = words.map((word) => (word.startsWith("~/") ? join(home, word.slice(2)) : word));
            const { code: exit, stdout, stderr } = await project.start(args, { env }).done;
            codes.push(`${args[0]} ${exit}`);
            printed += stderr + stdout;
          }
        }
      }
    }
    expect(codes).toEqual(["init 0", "audit 1", "report 0", "run 0", "baseline 0", "gate 1", "init 0", "init 0"]);
    expect(project.read(".claude/settings.json")).toContain("--guard");
    expect(project.read("audit.html")).toContain("<title>1/2 passed, 1 failed");
  },
);
