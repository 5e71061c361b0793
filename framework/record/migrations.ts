// The steps that `formats.ts` applies to trials and timelines. Each describes a past format, so its names and lists are
// its own, and stay as they are when today's change.

type Fields = Record<string, unknown>;

const FIRST_TOOLS = "read write edit apply_patch bash glob grep list task question skill todowrite webfetch websearch";

/** Timeline 1 could leave out `looking` and a live run's `tools`, from the time when OpenCode was the only runtime. */
export function timelineFrom1(stored: Fields): Fields {
  const { source, tools, looking = "executes", beforeRedaction, expectations } = stored;
  const timeline: Fields = { ...stored, looking };
  if (source === "live") timeline.tools = tools ?? FIRST_TOOLS.split(" ");
  if (beforeRedaction instanceof Object)
    timeline.beforeRedaction = Object.fromEntries(
      Object.entries(beforeRedaction).map(([rule, kept]) => [ruleFrom1(rule), kept]),
    );
  // The library hands out timelines that carry their trial's expectations.
  return expectations ? trialFrom1(timeline) : timeline;
}

/** Trial 1 kept OpenAgentsControl's spellings in its expectations. */
export function trialFrom1(stored: Fields): Fields {
  if (!(stored.expectations instanceof Object)) return stored;
  const { rules, expectedViolations, expectFailure, behavior, ...rest } = stored.expectations as Fields;
  const expected = listIn<{ rule: string }>(expectedViolations).map((entry) => ({
    ...entry,
    rule: ruleFrom1(entry.rule),
  }));
  const expectations = {
    ...rest,
    rules: [...new Set(listIn<string>(rules).map(ruleFrom1))],
    expectedViolations: expectFailure ? [...expected, { rule: "*", shouldViolate: true }] : expected,
    behavior: behaviorFrom1({ ...(behavior as Fields) }),
  };
  return { ...stored, expectations };
}

function ruleFrom1(rule: string): string {
  return rule === "report-first" ? "stop-on-failure" : rule;
}

function behaviorFrom1({ forbiddenTools, shouldContainInAnyMessage, filesModified, ...behavior }: Fields): Fields {
  if (forbiddenTools) behavior.mustNotUseTools = [...listIn(behavior.mustNotUseTools), ...listIn(forbiddenTools)];
  if (filesModified) behavior.requiredChanges = filesModified;
  if (shouldContainInAnyMessage) {
    const response = behavior.expectedResponse as Fields | undefined;
    const contains = [...listIn(response?.contains), ...listIn(shouldContainInAnyMessage)];
    behavior.expectedResponse = { ...response, contains };
  }
  return behavior;
}

function listIn<Item>(value: unknown): Item[] {
  return Array.isArray(value) ? value : [];
}
