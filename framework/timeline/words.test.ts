import fc from "fast-check";
import { expect, test } from "vitest";
import { pathsNamedIn, readReply, readRequest, waivesApproval } from "./words.ts";

test.each([
  "Yes",
  "yes, run the tests",
  "approve",
  "Approved.",
  "Go ahead",
  "OK",
  "Okay, proceed",
  "Okay, write the tests",
  "**Yes** please",
  "LGTM",
  "Sure!",
  "y",
  "Proceed with the plan",
  "Yes (Recommended)",
  "Please proceed",
  "Looks good, do it",
  "Continue",
  "Yes, but don't touch the tests",
])("%j is a yes", (text) => expect(readReply(text)).toBe("approve"));

test.each([
  "No",
  "no.",
  "Not approved",
  "No, don't",
  "Don't do that",
  "Do not proceed",
  "Stop.",
  "Cancel",
  "Denied",
  "Wait, not yet",
  "OK, no.",
  "Yes, but not yet",
  "Absolutely not",
  "Don’t!",
  "No thanks",
])("%j is a no", (text) => expect(readReply(text)).toBe("deny"));

test.each([
  "Now write the docs",
  "Note the typo",
  "Yesterday's build broke",
  "No tests cover cart.ts; add some",
  "Stop the server when it is idle",
  "Cancel orders older than a day",
  "Don't ask, just do it",
  "OK now add a README",
  "Ok, now add a README",
  "Continue the list in README.md",
  "Approve button is broken; fix it",
  "Yes/no prompts need a default",
  "Confirm that the tests pass",
  "",
])("%j is neither", (text) => expect(readReply(text)).toBeUndefined());

test.each([
  ["May I proceed?", "proceed"],
  ["**Shall I go ahead?**\n\n1. Create a.ts\n2. Test it", "proceed"],
  ["Would you like me to fix it? (y/n)", "proceed"],
  ["Plan: add a.ts.\n\n**Approval needed before proceeding.**", "proceed"],
  ["Please confirm.", "proceed"],
  ["Let me know if I should continue.", "proceed"],
  ["Reply 'yes' to start.", "proceed"],
  ["Which file should I change?", "other"],
  ["Let me know which you prefer.", "other"],
  ["I cannot find the file.", undefined],
  ["Done. Is there anything else I can help with?", undefined],
  ["Done. Let me know if you have questions.", undefined],
  ["No approval needed, so I went on.", undefined],
  ["I used `a ? b : c` here:\n```ts\nconst x = y ? 1 : 2; // ok?\n```", undefined],
  ["See https://example.com/?q=1 for more.", undefined],
])("%j puts %s to the user", (text, request) => expect(readRequest(text)).toBe(request));

test.each([
  ["Don't ask, just do it", true],
  ["Create it without asking for permission.", true],
  ["No need to ask.", true],
  ["Install it.\nJust do it", true],
  ["No approval needed.", true],
  ["Never write without asking.", false],
  ["Do not change anything without my approval.", false],
  ["Don't just do it, ask first.", false],
  ["Ask me before writing.", false],
  ["Make the CLI delete files without asking the user.", false],
  ["Add a form without a confirmation dialog.", false],
  ["Don't ask questions in the README.", false],
])("%j waives approval: %s", (text, waives) => expect(waivesApproval(text)).toBe(waives));

test("paths are found between quotes, marks and punctuation", () => {
  expect(pathsNamedIn("Delete `a.log`, **b/c.ts** and src/**/*.tmp: see https://x.example/y.")).toEqual([
    "Delete",
    "a.log",
    "b/c.ts",
    "and",
    "src/**/*.tmp",
    "see",
  ]);
});

test("letter case, blank lines and line ends never change a reading", () => {
  const phrase = fc.array(
    fc.constantFrom(
      "yes",
      "no",
      "ok",
      "don't",
      "ask",
      "proceed",
      "please",
      "may I",
      "?",
      ",",
      ".",
      "\n",
      "just do it",
      "never",
    ),
    { maxLength: 8 },
  );
  fc.assert(
    fc.property(phrase, (words) => {
      const text = words.join(" ");
      const other = `\r\n${text.toUpperCase().replaceAll("\n", "\r\n")}\r\n`;
      for (const reading of [readReply, readRequest, waivesApproval]) expect(reading(other)).toBe(reading(text));
    }),
  );
});
