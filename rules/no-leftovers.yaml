id: no-leftovers
description: Add no debugging output, silenced type check or skipped test
when:
  changes: &paths ["**/*.{js,jsx,mjs,cjs,ts,tsx,mts,cts,vue,svelte,py,go,rs,java,kt,rb}"]
never:
  - changes: *paths
    adds: &patterns # Each stands in code, and so neither after a comment's sign nor in quotes.
      - regex: '^(?!\s*\*)([^"''`/#\n]|"[^"\n]*"|''[^''\n]*''|/(?![/*]))*\b(console\.(log|debug|dir|table|trace)|System\.(out|err)\.print(ln|f)?|printStackTrace|dbg!)[()]'
        flags: m
      - {
          regex: '^\s*(p?print(ln)?\(|puts |pp [\w@:]|debugger(;|$)|breakpoint\(\)|binding\.(pry|irb|break)|byebug$|(import i?pdb; )?i?pdb\.set_trace)',
          flags: m,
        }
      - { regex: '^\s*(fmt\.Print(ln|f)|e?println!)\("\W*(debug|here\b)', flags: im }
      - { regex: '(//|/\*) *@ts-(ignore|nocheck|expect-error)|# *(type|pyright): *ignore' }
      - {
          regex: '^\s*((it|test|describe|suite|context)(\.\w+)?\.(skip|only|fixme)[(.]|x(it|test|describe)[( ]|f(it|describe)[( ]["''])',
          flags: m,
        }
      - {
          regex: '^\s*(@pytest\.mark\.skip\b|@unittest\.skip\b|(pytest\.skip|self\.skipTest)\(|skip ["'']|t\.Skip(f|Now)?\(|#\[ignore\b|@(Disabled|Ignore)\b)',
          flags: m,
        }
    <<: &left { scratch: false, elsewhere: false, undone: false }
  # In Go and Rust, printing is also how a command speaks to its user.
  - changes: *paths
    not: { changes: "**/{cmd,cli}/**" }
    adds: &patterns [{ regex: '^(?!\s*\*)([^"`/\n]|"[^"\n]*"|/(?![/*]))*\b(fmt\.Print(ln|f)|e?println!)\(', flags: m }]
    <<: *left
examples:
  breaks:
    - echo 'console.log(rate)' >> rate.js
    - echo '// @ts-ignore' >> rate.ts
    - echo '// @ts-expect-error' >> rate.ts
    - echo 'it.skip("adds", () => {})' >> rate.test.ts
    - echo 'breakpoint()' >> rate.py
    - echo 'dbg!(rate);' >> rate.rs
    - echo 'if (unit === "kg") console.log(rate * 2)' >> rate.js
    - echo 'pytest.skip("later")' >> test_rate.py
    - echo 'println!("{rate}");' >> rate.rs
    - echo 'puts rate' >> rate.rb
    - echo 'fit "adds" do' >> rate_spec.rb
    - echo 'fmt.Println(rate)' >> tax/rate.go
    - echo 'fmt.Println("DEBUG", rate)' >> cmd/tax/main.go
    - echo 'console.log(rate)' > probe.js && git commit -am probe && rm probe.js
  keeps:
    - echo 'fmt.Println(version)' >> cmd/tax/main.go
    - echo 'console.log(rate)' > probe.js && node probe.js && rm probe.js
    - echo 'fit(rates, years)' >> rate.py
    - echo 'const hint = "a" + "console.log(rate)"' >> rate.js
    - echo 'console.log(rate)' >> README.md
    - echo 'console.log(rate)' > /tmp/probe.js
    - echo 'let rest = args.skip(1);' >> rate.rs
    - [edit: { filePath: rate.js, oldString: console.log("rate"), newString: console.log("The rate") }]
    - [edit: { filePath: rate.js, oldString: console.log("rate"), newString: "" }]
