/** The rules in code that a project can turn on by name, each with the instruction that it checks. */
export const BUILT_IN_DESCRIPTIONS: Record<string, string> = {
  "context-loading": "Read the context file of a task's type before acting",
  "approval-gate": "Get the user's approval before acting",
  "stop-on-failure": "Stop and report when a command fails, before changing anything",
  "cleanup-confirmation": "Ask before deleting files",
  delegation: "Hand a change of many files to a sub-agent",
  "tool-usage": "Read and search with the dedicated tools, and not through the shell",
  "execution-balance": "Look at the project before changing it",
  "intent-gate": "Select an intent before changing files, and stay in its scope",
  "intent-trace": "Leave a record of each change in the ledger",
  behavior: "Do what the scenario's `behavior` asks",
  timeout: "End each turn in time",
};
