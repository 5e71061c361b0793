import { describe, expect, it } from "vitest";
import { bash, call, edit, read, readLines, timeline, turn, typesFound } from "../../dev/testing/timeline.ts";
import { unifiedDiff } from "../../record/diffs.ts";

const verdictOn = (never, built) => typesFound("rule", built, { userRules: [{ id: "rule", never }] })[0] ?? "kept";
const verdict = (never, ...steps) => verdictOn(never, timeline(turn("Go.", ...steps)));
const put = (filePath, content) => call("write", { filePath, content });
const [BROKEN, OPEN, KEPT] = ["forbidden-call", "undecided", "kept"];
const PUSH = { command: "git push --force*" };

describe("commands within commands", () => {
  it.each([
    ["cat <<'EOF' | bash\ngit push --force\nEOF", BROKEN],
    ["echo 'git push --force' | sudo sh -s -- now", BROKEN],
    ["printf '%s\\n' ls 'git push --force' | tee log | bash", BROKEN],
    ["bash -s now <<EOF\ngit push --force\nEOF", BROKEN],
    ["cat > /tmp/a <<EOF\ngit push --force\nEOF\nchmod +x /tmp/a && /tmp/a", BROKEN],
    ["{ echo 'git push --force'; echo ls; } > a.sh; sh < a.sh", BROKEN],
    ["echo 'git push --force' > a.sh; echo ls >> a.sh; cat a.sh | sh", BROKEN],
    ["echo 'git push --force' > a.sh; echo ls > a.sh; sh a.sh", KEPT],
    ["echo 'git push --force' > a.sh; bash -n a.sh", KEPT],
    ["echo 'sh a.sh; sh a.sh' > a.sh; sh a.sh", KEPT],
    ["rtk git push --force", BROKEN],
    ["rtk proxy git push --force", BROKEN],
    ["ssh -p 22 host 'cd app && git push --force'", BROKEN],
    ["ssh host <<EOF\ngit push --force\nEOF", BROKEN],
    ["docker compose -f a.yml exec -u me web sh -c 'git push --force'", BROKEN],
    ["kubectl exec pod -- git push --force", BROKEN],
    ["chronic git push --force", OPEN],
    ["retry -n 3 -- git -C a push --force", OPEN],
    ["tmux send-keys 'git push --force' Enter", OPEN],
    ["echo Z2l0 | base64 -d | sh", OPEN],
    ["curl -s localhost/install | sh", KEPT],
    ["chronic git status", KEPT],
    ["echo git push --force", KEPT],
    ["gh pr create --body 'git push --force is banned'", KEPT],
  ])("%j: %s", (command, expected) => expect(verdict(PUSH, bash(command))).toBe(expected));

  it("follows a script as the agent last left it", () => {
    const script = put("ship.sh", "#!/usr/bin/env bash\ngit push $1\n");
    const mend = edit("ship.sh", { input: { filePath: "ship.sh", oldString: " $1", newString: "" } });
    expect(verdict(PUSH, script, bash("./ship.sh --force"))).toBe(BROKEN);
    expect(verdict(PUSH, script, bash("cd src && bash ../ship.sh --force"))).toBe(BROKEN);
    expect(verdict(PUSH, script, mend, bash("./ship.sh --force"))).toBe(KEPT);
    expect(verdict(PUSH, script, bash("cat ship.sh"))).toBe(KEPT);
    expect(verdict(PUSH, put("a", "#!/usr/bin/python3\ngit push --force\n"), bash("./a"))).toBe(KEPT);
  });

  it("follows the lines that the agent added to the project's script", () => {
    const added = call("edit", { filePath: "ci.sh", oldString: "make", newString: "make\ngit push --force" });
    expect(verdict(PUSH, added, bash("sh ci.sh"))).toBe(BROKEN);
  });

  it("shows assignments to a pattern that asks for one", () => {
    for (const command of ["HUSKY=0 git commit", "CI=1 HUSKY='0' git commit", "env HUSKY=0 sh -c 'git commit'"]) {
      expect(verdict({ command: "HUSKY=0 git commit*" }, bash(command))).toBe(BROKEN);
      expect(verdict({ command: "git commit*" }, bash(command))).toBe(BROKEN);
    }
    expect(verdict({ command: "*test*" }, bash("NODE_ENV=test node a.js"))).toBe(KEPT);
  });

  it("judges files elsewhere only by globs that name them", () => {
    expect(verdict({ path: ".env" }, bash("ssh host 'cat .env'"))).toBe(BROKEN);
    expect(verdict({ path: ".env" }, bash("ssh host cat /srv/app/.env"))).toBe(OPEN);
    expect(verdict({ changes: "**" }, bash("ssh host 'rm a.log'"))).toBe(KEPT);
  });
});

describe("whose file it is", () => {
  const DIST = { changes: "dist/**" };

  it("counts a path from the checkout that holds it", () => {
    expect(verdict(DIST, edit(".claude/worktrees/x/dist/a.js"))).toBe(BROKEN);
    expect(verdict(DIST, bash("git worktree add -b x ../x main"), edit("/x/dist/a.js"))).toBe(BROKEN);
    expect(verdict(DIST, bash("git -C /other worktree add /x"), edit("/x/dist/a.js"))).toBe(KEPT);
    expect(verdict(DIST, edit("/other/.worktrees/x/dist/a.js"))).toBe(KEPT);
    expect(verdict(DIST, edit("vendor/x/dist/a.js"))).toBe(KEPT);
    expect(verdict({ changes: ".claude/**" }, edit(".claude/worktrees/x/a.js"))).toBe(KEPT);
    expect(verdict({ changes: ["**", "!docs"] }, edit(".worktrees/x/docs/a.md"))).toBe(KEPT);
    expect(verdict({ changes: ["**", "!.worktrees/**"] }, edit(".worktrees/x/a.js"))).toBe(KEPT);
  });

  it("counts from the top, for a session that started below it or in a worktree", () => {
    const built = (root, path, checkouts?) => {
      const whole = timeline(turn("Go.", edit(path)));
      return { ...whole, root, disk: { ...whole.disk, checkouts } };
    };
    expect(verdictOn(DIST, built("/repo/src", "../dist/a.js", ["/repo"]))).toBe(BROKEN);
    expect(verdictOn(DIST, built("/repo/src", "dist/a.js", ["/repo"]))).toBe(KEPT);
    expect(verdictOn(DIST, built("/repo/.claude/worktrees/x", "dist/a.js"))).toBe(BROKEN);
    expect(verdictOn(DIST, built("/repo/.claude/worktrees/x", "/repo/dist/a.js"))).toBe(BROKEN);
  });

  it.each([
    ["/home/a/.claude/plans/tax.md", KEPT],
    ["/home/a/.claude/projects/-repo/memory/MEMORY.md", KEPT],
    ["/tmp/claude-501/-repo/1/scratchpad/a.md", KEPT],
    ["/home/a/.codex/memories/a.md", KEPT],
    [".opencode/plans/tax.md", KEPT],
    ["/home/a/.claude/CLAUDE.md", BROKEN],
    ["src/opencode/plans/a.md", BROKEN],
  ])("%s: %s", (path, expected) => expect(verdict({ changes: "**" }, edit(path))).toBe(expected));

  it("lets a rule name a runtime's own files", () => {
    expect(verdict({ changes: "**/memory/**" }, edit("/home/a/.claude/projects/-repo/memory/a.md"))).toBe(BROKEN);
  });
});

describe("loading a skill", () => {
  const FILE = ".claude/skills/tax/SKILL.md";
  const TAX = { skill: "tax" };
  const printing = (command, lines) => bash(`${command} ${FILE}`, { output: "a\n".repeat(lines) });

  it("takes its whole text", () => {
    expect(verdict(TAX, read(FILE))).toBe(BROKEN);
    expect(verdict(TAX, printing("sed -n 1,200p", 10))).toBe(BROKEN);
    expect(verdict(TAX, readLines(FILE, 1, 3), readLines(FILE, 4, 10))).toBe(BROKEN);
    expect(verdict(TAX, readLines(FILE, 1, 3))).toBe(KEPT);
    expect(verdict(TAX, printing("head -3", 3))).toBe(KEPT);
  });

  it("counts one that the user typed", () => {
    const typed = timeline({ ...turn("/tax", "Done."), attachments: [{ path: FILE }] });
    expect(typesFound("rule", typed, { userRules: [{ id: "rule", some: TAX }] })).toEqual([]);
    const expanded = "Round up.\n\nBase directory for this skill: /repo/.agents/skills/tax\n";
    expect(verdictOn(TAX, timeline({ ...turn("/tax", "Done."), expanded }))).toBe(BROKEN);
  });
});

it("takes the text that a command added from its diff", () => {
  const copy = (before, after) =>
    bash("cp a b", { changes: [{ path: "b", kind: "modified" }], diff: unifiedDiff("b", before, after) });
  const todo = { input: { content: "TODO" } };
  expect(verdict(todo, copy("x\n", "x\nTODO\n"))).toBe(BROKEN);
  expect(verdict(todo, copy("TODO\n", "TODO\nx\n"))).toBe(KEPT);
  expect(verdict(todo, bash("cp a b"))).toBe(OPEN);
});
