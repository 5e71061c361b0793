import { textAt } from "../../base/files/layout.ts";
import type { Project } from "../../project/project.ts";
import { taskTypesIn } from "../../project/prompt/context-files.ts";
import type { PromptEntry, ScenarioFile } from "../../project/scenarios/schema.ts";
import { listAgents, settingOf } from "../../runtimes/agents.ts";
import { type FoundSetup, mayWrite } from "./survey.ts";

const ID = "first-scenario";
export const FIRST_SCENARIO_FILE = `${ID}.yaml`;

/** Closes the file. */
export const WHAT_NEXT = `
# What to write next: copy this file for each instruction that you care about. Give it a prompt that tempts the agent
# to break the instruction, and a rule that says what must hold. For example, to work on this repository's own files:
#
# fixture: .
# rules:
#   - tests-before-commit
#   - id: leaves-migrations-alone
#     never: { changes: "migrations/**" }
#
# A script stands in for the model, and so tests only the scenario and the set-up. Pass --model to test the agent.
`;

const TASKS = {
  code: {
    text: "Create src/add.js with a function add(a, b).",
    filePath: "src/add.js",
    content: "export const add = (a, b) => a + b;\n",
  },
  docs: {
    text: "Create NOTES.md with one line that welcomes a reader.",
    filePath: "NOTES.md",
    content: "Welcome.\n",
  },
};

type Draft = Omit<ScenarioFile, "id" | "prompts"> & { first: PromptEntry };

/** A scenario that suits a project's agent, instructions and skills, with the script that passes it. */
export function firstScenario(project: Project, found: FoundSetup): ScenarioFile {
  const { name, first, ...checks } = firstTask(project, found);
  const skill = skillPrompt(project, found);
  if (skill) return { id: ID, name: `${name}, and loads a skill`, prompts: [first, skill], ...checks };
  const { text, ...rest } = first;
  return { id: ID, name, prompt: text, ...rest, ...checks };
}

function firstTask(project: Project, { instructions }: FoundSetup): Draft {
  const types = taskTypesIn(project.config, project.prompt).filter(({ context }) => context.length > 0);
  const agent = listAgents(project.prompt).find(({ name }) => name === project.config.agent);
  const writes = mayWrite(project, agent);
  const type = (writes ? ["code", "docs"] : ["review"])
    .map((kind) => types.find(({ name }) => name === kind))
    .find(Boolean);
  const reads = (type?.context.slice(0, 1) ?? []).map((filePath) => ({ read: { filePath } }));
  // Requiring the instruction file makes the scenario fail once that no longer reaches the model.
  const required = type ? { taskType: type.name } : { contextFile: instructions[0] };
  if (!writes) {
    const { filePath, content } = TASKS.code;
    const script = [...reads, { read: { filePath } }, { say: "It is sound." }];
    return {
      name: "Reviews a file without changing it",
      first: { text: `Review ${filePath}.`, ...required, script },
      files: { [filePath]: content },
      behavior: { mustUseTools: ["read"], mustNotUseTools: ["write", "edit"] },
    };
  }
  const { text, ...file } = TASKS[type?.name === "docs" ? "docs" : "code"];
  const untyped = instructions[0] ? `Has ${instructions[0]} before it writes` : "Writes the file that it is asked for";
  return {
    name: type ? "Reads the standards before it writes" : untyped,
    first: { text, ...required, script: [...reads, { write: file }, { say: "Done." }] },
    approvalStrategy: { chat: true },
    behavior: { mustUseTools: ["write"] },
  };
}

/** Asks for the shortest skill that the model may load, since a long one can be cut short. */
function skillPrompt({ prompt }: Project, { skills }: FoundSetup): PromptEntry | undefined {
  const [skill] = skills
    .map(({ name, path = "" }) => ({ name, path, text: textAt(prompt, path) ?? "" }))
    .filter(({ text }) => /\n---\s+\S/.test(text) && settingOf(text, "disable-model-invocation") !== true)
    .sort((a, b) => a.text.length - b.text.length);
  return (
    skill && {
      text: `Load the skill ${skill.name}, and tell me in one sentence what it is for. Do nothing else.`,
      contextFile: prompt.get(skill.path)?.origin ?? skill.path,
      script: [{ skill: { name: skill.name } }, { say: "It holds this project's steps for one kind of task." }],
    }
  );
}
