import type { ToolMapping } from "../transcripts/translate.ts";

/** The vocabulary is OpenCode's own, so only the tools of earlier versions need mapping. */
export const OPENCODE_TOOLS: ToolMapping = {
  tools: {
    multiedit: "edit",
    patch: (input) => ({ tool: input.patchText || input.patch ? "apply_patch" : "edit", input }),
  },
  arguments: { patchText: ["patch"] },
  bystanders: ["todoread", "lsp", "codesearch", "plan_enter", "plan_exit"],
};
