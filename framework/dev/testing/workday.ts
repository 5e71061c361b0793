// A repository with intents, in which a test plays the agent: each call passes the real gatekeeper and ledger.
import { posix } from "node:path";
import { git } from "../../base/files/git.ts";
import { INTENTS_FILE, LEDGER_FILE } from "../../intent/folder.ts";
import { readLedger } from "../../intent/ledger/reader.ts";
import type { IntentOptions } from "../../intent/options.ts";
import { Protocol } from "../../intent/protocol.ts";
import type { Choice } from "../../intent/selection.ts";
import { placeAt } from "../../intent/targets.ts";
import { verifyChanges } from "../../intent/work-tree.ts";
import { type Files, TestProject } from "./project.ts";

/** Nine lines, of which the first and the last can be changed without a conflict between them. */
export const lines = (first: string, last = "9") => `${first}\n2\n3\n4\n5\n6\n7\n8\n${last}\n`;

export class Workday {
  readonly notices: string[] = [];
  readonly project: TestProject;
  readonly root: string;
  choice?: Choice = { intentId: "SRC" };
  readonly #protocol: Protocol;
  #calls = 0;

  static async start({ ledger = "tracked", folder = ".", files = {} as Files, options = {} as IntentOptions } = {}) {
    const all = {
      [INTENTS_FILE]: [{ id: "SRC", scope: ["src"] }],
      ...(ledger === "tracked" && { [LEDGER_FILE]: '{"id":"old"}\n' }),
      ...(ledger === "ignored" && { ".gitignore": "*.jsonl\n" }),
      "src/a.ts": lines("1"),
      "src/b.ts": "b\n",
      "docs/d.md": "d\n",
      ...files,
    };
    const placed = Object.entries(all).map(([path, content]) => [posix.join(folder, path), content]);
    const project = new TestProject(Object.fromEntries(placed));
    await git(project.root, ["init", "--quiet", "--initial-branch=main"]);
    const day = new Workday(project, folder, options);
    await day.plain("add --all");
    await day.plain("commit -m First");
    return day;
  }

  private constructor(project: TestProject, folder: string, options: IntentOptions) {
    this.project = project;
    this.root = project.path(folder);
    this.#protocol = new Protocol(placeAt(this.root), options);
  }

  /** Git, as a person runs it. */
  plain(words: string) {
    const identity = ["-c", "user.name=Test", "-c", "user.email=test@example.invalid"];
    return git(this.root, [...identity, ...words.split(" ")], { PATH: process.env.PATH, HOME: this.project.home });
  }

  /** Commits files on the branch `colleague`. */
  async colleague(files: Files) {
    await this.plain("switch -c colleague");
    this.project.write(files);
    for (const words of ["add --all", "commit -m Theirs", "switch main"]) await this.plain(words);
  }

  async begin(tool: string, args: Record<string, unknown>) {
    const call = { tool, args, sessionID: "session", callID: `call-${++this.#calls}` };
    await this.#protocol.before(call, this.choice);
    return call;
  }

  async call(tool: string, args: Record<string, unknown>, work: () => unknown) {
    const call = await this.begin(tool, args);
    try {
      await work();
    } finally {
      this.notices.push(...(await this.#protocol.after(call, { runtime: "test" })));
    }
  }

  /** `work` does what the line would. */
  command(line: string, work: () => unknown) {
    return this.call("bash", { command: line }, work);
  }

  /** One shell line of git commands. */
  git(...steps: string[]) {
    return this.command(steps.map((step) => `git ${step}`).join(" && "), async () => {
      for (const step of steps) await this.plain(step);
    });
  }

  write(filePath: string, content: string) {
    const args = { filePath, content, mutation_class: "AST_REFACTOR" };
    return this.call("write", args, () => this.project.write({ [filePath]: content }));
  }

  async recorded() {
    const paths: string[] = [];
    for await (const { files } of readLedger(this.root)) paths.push(...files.map(({ path }) => path));
    return paths;
  }

  async unverified(staged = false) {
    const files = await verifyChanges(this.root, { staged });
    return files.flatMap(({ path, state }) => (state === "recorded" ? [] : `${path} ${state}`));
  }
}
