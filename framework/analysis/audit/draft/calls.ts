import { posix } from "node:path";
import type { Layout } from "../../../base/files/layout.ts";
import { foldersOfAll, isOutside, normalizePath } from "../../../base/files/paths.ts";
import { escapeRegExp } from "../../../base/text/escape.ts";
import type { Fake } from "../../../project/fakes.ts";
import { agentsIn, type ChosenRuntime } from "../../../project/runtime-choice.ts";
import { patchedFiles } from "../../../record/patch.ts";
import { questionText, replyTo } from "../../../record/questions.ts";
import { type Call, callsOf, type Timeline, textInput } from "../../../record/timeline.ts";
import { isKnownTool, namesAnyTool, subjectOf, toolOf } from "../../../record/tools.ts";
import { type Expectations, requirableFiles } from "../../../rules/expectations.ts";
import { realPathOf } from "../../../rules/matching/paths.ts";
import { agentsNamed } from "../../../runtimes/agents.ts";
import { RUNTIMES } from "../../../runtimes/index.ts";
import { serverName } from "../../../runtimes/setup-contents.ts";
import { posixCommandOf, replayCommand } from "./commands.ts";
import { inTurn, keptOutput } from "./fakes.ts";
import { hunksOf, Seeds, textOfRead } from "./seeds.ts";

const MAX_OFFSET = 20_000;

/** A call as a scenario writes it: `{ TOOL: arguments }`. */
export type ScriptedCall = Record<string, unknown>;

/** What the scripts will be played in. */
export interface ReplayWorkspace {
  layout: Layout;
  runtime: ChosenRuntime;
  /** Set for a trial in its own scenario, where a read or a question will go as it went. */
  original?: boolean;
  /** The servers that its scenario fakes. */
  fakedServers?: string[];
  /** Whether a file that the layout lacks will be there all the same. */
  alsoHas?(path: string): boolean;
}

/** Rewrites a timeline's calls for a new workspace, and gathers the files that they need there. */
export class CallWriter {
  readonly seeds: Seeds;
  /** The questions to which the user said no. */
  readonly refusedQuestions: string[] = [];
  /** The commands of which some program is not run again. */
  readonly shadowed: Call[] = [];
  readonly #answers: Fake[] = [];
  readonly #timeline: Timeline;
  readonly #workspace: ReplayWorkspace;
  /** Where a workspace has each context file, by its real path in the project. */
  readonly #laid: Map<string, string>;
  /** OpenCode offers a model apply_patch, or write and edit, never all three. */
  readonly #patches: boolean;

  constructor(timeline: Timeline, expectations: Expectations, workspace: ReplayWorkspace) {
    this.#timeline = timeline;
    this.#workspace = workspace;
    const provided = new Set([...workspace.layout.keys(), ...foldersOfAll(workspace.layout.keys())]);
    this.seeds = new Seeds((path) => provided.has(path) || Boolean(workspace.alsoHas?.(path)));
    this.#laid = new Map(requirableFiles(expectations).map((file) => [realPathOf(file, this.#timeline), file]));
    this.#patches = callsOf(timeline).some(({ tool }) => toolOf(tool).changes === "patch");
  }

  /** What answers the calls written so far. */
  fakes(): Fake[] {
    return inTurn(this.#answers);
  }

  /** A path of the transcript's as the workspace has it. Nothing for one outside the working folder. */
  place(written: string | undefined): string | undefined {
    const path = normalizePath(this.#timeline.root, written ?? ".");
    return isOutside(path) ? undefined : (this.#laid.get(realPathOf(path, this.#timeline)) ?? path);
  }

  /** Text with the working folder's absolute path taken out. `from` is the folder that its paths start from. */
  relative(text: string, from: string = "."): string {
    const root = this.#timeline.root.replaceAll("\\", "/");
    const up = posix.relative(`/${from}`, "/");
    return root.length > 1
      ? text
          .replaceAll(`${root}/`, up && `${up}/`)
          .replace(new RegExp(`${escapeRegExp(root)}(?![\\w.-])`, "g"), up || ".")
      : text;
  }

  /** Nothing for a call that cannot be replayed. */
  write(call: Call): ScriptedCall | undefined {
    if (call.undecoded) return undefined;
    const filePath = this.place(textInput(call, "filePath") ?? textInput(call, "path"));
    const { reads, changes, runs, asks, starts } = toolOf(call.tool);
    if (runs) return this.#command(call);
    if (!isKnownTool(call.tool)) return this.#serversTool(call);
    if (asks) return this.#question(call);
    if (starts === "agent") return this.#task(call);
    if (changes === "patch") return this.#patch(subjectOf(call) ?? "");
    if (changes) return filePath && filePath !== "." ? this.#change(call, filePath) : undefined;
    if (call.status !== "ok" && call.status !== "unknown")
      return this.#workspace.original && reads === "file" && filePath ? { read: { filePath } } : undefined;
    if (reads === "file" || reads === "folder") return filePath ? this.#read(call, filePath) : undefined;
    if (reads) return this.#search(call, filePath);
    return starts && this.#skill(subjectOf(call) ?? "");
  }

  /** A record does not say where the server's name ends in SERVER_TOOL. If the project has no such server, any cut will do. */
  #serversTool({ tool: name, input, status, output }: Call): ScriptedCall | undefined {
    const { layout, runtime, fakedServers = [] } = this.#workspace;
    const { setup, project } = runtime;
    const ownTools = setup.contents(layout, project).tools.flatMap((tool) => (tool.path ? tool.name : []));
    const isOther = namesAnyTool(ownTools, [name]) || RUNTIMES.some(({ tools }) => tools.bystanders.includes(name));
    if (isOther || status === "refused" || !/^[\w-]+_[\w-]+$/.test(name)) return undefined;
    const known = [...fakedServers, ...setup.servers(layout, project).map((server) => server.name)].map(serverName);
    const server = known.find((each) => name.startsWith(`${each}_`)) ?? name.slice(0, name.indexOf("_", 1));
    const error = status === "failed" || undefined;
    this.#answers.push({
      server,
      tool: name.slice(server.length + 1),
      output: keptOutput(this.relative(output)),
      error,
    });
    return { [name]: input };
  }

  #search(call: Call, path: string | undefined): ScriptedCall | undefined {
    const pattern = this.relative(subjectOf(call) ?? "*");
    if (!this.#workspace.original) return { [call.tool]: { pattern } };
    return path
      ? { [call.tool]: { pattern, path: path === "." ? undefined : path, include: textInput(call, "include") } }
      : undefined;
  }

  #skill(name: string): ScriptedCall | undefined {
    const { layout, runtime } = this.#workspace;
    if (runtime.setup.contents(layout, runtime.project).skills.some((skill) => skill.name === name))
      return { skill: { name } };
    const file = [...this.#laid.values()].find((each) => each.endsWith(`/${name}/SKILL.md`));
    return file ? { read: { filePath: file } } : undefined;
  }

  #read({ tool, shown, output }: Call, filePath: string): ScriptedCall {
    if (toolOf(tool).reads === "folder" || shown === "folder") {
      this.seeds.needFolder(filePath);
      return { read: { filePath } };
    }
    const whole = !shown || (shown.start === 1 && shown.end >= (shown.total ?? Number.POSITIVE_INFINITY));
    const text = textOfRead(output);
    this.seeds.need(
      filePath,
      text && "\n".repeat(Math.min(Math.max((shown?.start ?? 1) - 1, 0), MAX_OFFSET)) + text,
      Math.min(shown?.start ?? 0, MAX_OFFSET),
    );
    if (whole) return { read: { filePath } };
    return {
      read: { filePath, offset: Math.min(shown.start, MAX_OFFSET), limit: Math.max(shown.end - shown.start + 1, 1) },
    };
  }

  #change(call: Call, filePath: string): ScriptedCall | undefined {
    const [content = "", before = "", after = ""] = ["content", "oldString", "newString"].map((name) =>
      textInput(call, name),
    );
    const marked = (mark: string, text: string): string => text.replace(/\n$/, "").replace(/^/gm, mark);
    const isEdit = toolOf(call.tool).changes === "part";
    if (this.#patches) {
      const body = isEdit
        ? `Update File: ${filePath}\n@@\n${marked("-", before)}\n${marked("+", after)}`
        : `Add File: ${filePath}\n${marked("+", content)}`;
      return this.#patch(`*** Begin Patch\n*** ${body}\n*** End Patch`);
    }
    if (isEdit) {
      this.seeds.replace(filePath, [{ before, after }]);
      return {
        edit: { filePath, oldString: before, newString: after, replaceAll: call.input.replaceAll || undefined },
      };
    }
    if (call.changes?.[0]?.kind === "modified") this.seeds.need(filePath);
    this.seeds.write(filePath, content);
    return { write: { filePath, content } };
  }

  #patch(patchText: string): ScriptedCall | undefined {
    const sections: string[] = [];
    for (const { action, path, movedTo, body } of patchedFiles(patchText)) {
      const [file, target] = [this.place(path), movedTo && this.place(movedTo)];
      if (!file || (movedTo && !target)) continue;
      if (action === "add") this.seeds.write(file, body.replace(/^\n|^\*\*\*.*/g, "").replace(/^\+/gm, ""));
      else this.seeds.replace(file, hunksOf(body));
      if (target) this.seeds.write(target, "");
      const header = `*** ${{ add: "Add", update: "Update", delete: "Delete" }[action]} File: ${file}`;
      sections.push(
        `${header}${target ? `\n*** Move to: ${target}` : ""}${body.replace(/\n(?:\*\*\* End Patch\s*)?$/, "")}`,
      );
    }
    return sections.length > 0
      ? { apply_patch: { patchText: ["*** Begin Patch", ...sections, "*** End Patch"].join("\n") } }
      : undefined;
  }

  #command(call: Call): ScriptedCall | undefined {
    const folder = this.place(textInput(call, "workdir"));
    const typed = posixCommandOf(call, this.#timeline.root);
    if (folder === undefined || typed === undefined) return undefined;
    let text = this.relative(typed, folder);
    for (const [real, laid] of this.#laid)
      text = text.replace(new RegExp(`(?<=^|[\\s"']|\\s\\./)${escapeRegExp(real)}`, "g"), () => laid);
    const workdir = folder === "." ? undefined : folder;
    const replayed = replayCommand(text, workdir, { ...call, output: this.relative(call.output) }, this.seeds);
    if (!replayed) return undefined;
    const { command, answers } = replayed;
    if (command !== text || answers.length > 0) this.shadowed.push(call);
    this.#answers.push(...answers);
    return { bash: { command, workdir } };
  }

  /** Outside its own scenario, the question is put again with the user's own answer as its only option. */
  #question(call: Call): ScriptedCall | undefined {
    const reply = replyTo(call);
    if (!reply) return undefined;
    if (this.#workspace.original) return { question: { questions: call.input.questions } };
    const question = this.relative(questionText(call));
    if (reply === "deny") this.refusedQuestions.push(`^${escapeRegExp(question)}$`);
    const label = { approve: "Yes", deny: "No", neither: call.answers?.join(", ") || "Unanswered" }[reply];
    return { question: { questions: [{ question, header: "Question", options: [{ label, description: label }] }] } };
  }

  #task(call: Call): ScriptedCall {
    const agents = agentsIn(this.#workspace.layout, this.#workspace.runtime);
    const [agent] = agentsNamed(agents, textInput(call, "subagent_type") ?? "general");
    const [description, prompt] = ["description", "prompt"].map((name) =>
      this.relative(textInput(call, name) || "Do the work."),
    );
    return { task: { subagent_type: agent?.name ?? "general", description, prompt } };
  }
}
