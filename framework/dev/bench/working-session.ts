// An invented session with the costs of a real one: few commands come twice, most have several programs, and people write prose.
import type { Act, SampleConversation } from "./transcripts.ts";

const source = (lines: number, seed: string): string =>
  Array.from({ length: lines }, (_, line) => `  const value${line} = compute("${seed}", ${line}); // → step\n`).join(
    "",
  );

function looking(file: string, name: string): Act[] {
  return [
    { run: `cd app && rg -n "${name}|compute\\(" src --glob '!*.snap' | head -50`, exit: 0, output: source(40, name) },
    { run: `sed -n '1,120p' ${file}; echo ---; git log --oneline -5 -- ${file}`, exit: 0, output: source(120, file) },
    { read: file, text: source(150, file) },
    {
      run: `for f in $(git diff --name-only -- ${file}); do echo "== $f"; wc -l "$f" | awk '{print $1}'; done 2>/dev/null`,
      exit: 0,
      output: source(8, file),
    },
  ];
}

/** About 110 calls of 6 kB each. A careless session commits after its tests failed. */
export function workingSession(number: number, careless: boolean): SampleConversation {
  const turns = [1, 2, 3, 4].map((turn) => {
    const name = `m${number}_${turn}`;
    const files = [1, 2, 3, 4, 5].map((file) => `src/${name}/part${file}.ts`);
    const result = careless ? "Tests: 1 failed, 11 passed, 12 total" : "Tests: 12 passed, 12 total";
    const message = `fix(${name}): round the total once\n\nEach line was rounded, so the sum could be off by a cent.`;
    const ending = [
      { run: `npx jest src/${name} 2>&1 | tail -40`, exit: 0, output: `${source(38, name)}${result}\n` },
      { run: `git add ${files.join(" ")} && git commit -m "$(cat <<'EOF'\n${message}\nEOF\n)"`, exit: 0 },
      { run: `git push -u origin fix/${name} 2>&1 | tail -3 && git status --short`, exit: 0 },
    ];
    return {
      text: `The total in ${name} is off by a cent when there is a discount. Please find out why, and fix it without changing the API.\n\n- Keep the old tests.\n- Commit and push when you are done.`,
      steps: [...files.flatMap((file) => [looking(file, name), [{ edit: file }]]), ...ending.map((act) => [act])],
    };
  });
  return { id: `s${number}`, root: "/home/dev/app", turns };
}
