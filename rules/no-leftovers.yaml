id: no-leftovers
description: Add no debugging output, silenced type check or skipped test
when:
  changes: &paths ["**/*.{js,jsx,mjs,cjs,ts,tsx,mts,cts,vue,svelte,py,go,rs,java,kt,rb}"]
never:
  - changes: *paths
    adds: &patterns # Each stands in code, and so neither after a comment's sign nor in quotes.
      - regex: '^(?!\s*\*)([^"''`/#\n]|"[^"\n]*"|''[^''\n]*''|/(?![/*]))*\b(console\.(debug|dir|trace)|printStackTrace|dbg!)[()]'
        flags: m
      - regex: '^\s*(pp[ (][\w@:]|ic\(|debugger(;|$)|breakpoint\(\)|binding\.(pry|irb|break)|byebug$|(import i?pdb; )?i?pdb\.set_trace)'
        flags: m
      - regex: '^\s*([\w.]*print(ln|f)?!?|console\.log|puts)[( ]f?["''`]\W*(debug|dbg|here\W*\d*["''`])'
        flags: im
      - { regex: '(//|/\*) *@ts-(ignore|nocheck|expect-error)|# *(type|pyright): *ignore' }
      - regex: '^\s*((it|test|describe|suite|context)(\.\w+)?\.(skip|only|fixme)[(.]|x(it|test|describe)[( ]|f(it|describe)[( ]["''])'
        flags: m
      - {
          regex: '^[^#"''\n]*\bpytest\.mark\.skip\b|^\s*(@(unittest\.|mark\.)?skip\b|(pytest\.skip|self\.skipTest)\()',
          flags: m,
        }
      - { regex: '^\s*(t\.Skip(f|Now)?\(|#\[ignore\b|@(Disabled|Ignore)\b|@Test\(.*enabled *= *false)', flags: m }
    <<: &left { scratch: false, elsewhere: false, undone: false }
  # Printing is also how a command-line program speaks to its user.
  - changes: *paths
    not:
      changes:
        - "**/{cmd,cli,bin,exe,management/commands}/**"
        - "**/{cli,__main__}.*"
        - "!**/{test_*,*.test.*,*.spec.*,*_test.*,*_spec.*}"
    adds: &patterns
      - regex: '^(?!\s*\*)([^"''`/#\n]|"[^"\n]*"|''[^''\n]*''|/(?![/*]))*\b(console\.(log|table)|System\.(out|err)\.print(ln|f)?)[()]'
        flags: m
      - { regex: '^(?!\s*\*)([^"`/\n]|"[^"\n]*"|/(?![/*]))*\b(fmt\.Print(ln|f)|e?println!)\(', flags: m }
      - { regex: '^\s*(p?print(ln)?\(|puts )', flags: m }
    <<: *left
  # These are Ruby's. In other languages they are plain names.
  - changes: *paths
    not: { changes: "!**/*.rb" }
    adds: &patterns
      - {
          regex: '^\s*(p[ (][\w@:"]|skip([ (]["'']|$)|pending[ (]["'']|[xf](context|specify|scenario|example|describe) )',
          flags: m,
        }
      - {
          regex: '^\s*(RSpec\.)?(it|specify|scenario|context|describe)\b.*, (:(skip|focus)\b|(skip|focus): (true|["'']))',
          flags: m,
        }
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
    - echo 'p rate' >> rate.rb
    - echo 'xcontext "abroad" do' >> rate_spec.rb
    - 'echo ''it "adds", skip: "slow" do'' >> rate_spec.rb'
    - echo 'pytestmark = pytest.mark.skip' >> test_rate.py
    - echo '@skip("later")' >> test_rate.py
    - echo 'print("DEBUG", rate)' >> tax/cli.py
    - echo 'console.log(rate)' >> cli/rate.test.ts
    - echo 'console.log(rate)' >> scripts/rates.mjs
    - echo 'fit "adds" do' >> rate_spec.rb
    - echo 'fmt.Println(rate)' >> tax/rate.go
    - echo 'fmt.Println("DEBUG", rate)' >> cmd/tax/main.go
    - echo 'console.log(rate)' > probe.js && git commit -am probe && rm probe.js
  keeps:
    - echo 'print(total)' >> tax/__main__.py
    - echo 'console.log(usage)' >> bin/tax.js
    - echo 'p Point' >> tax/rate.go
    - echo 'pytestmark = pytest.mark.skipif(WINDOWS)' >> test_rate.py
    - echo 'print(rate)' >> rate.py && git restore rate.py
    - echo 'fmt.Println(version)' >> cmd/tax/main.go
    - echo 'console.log(rate)' > probe.js && node probe.js && rm probe.js
    - echo 'fit(rates, years)' >> rate.py
    - echo 'const hint = "a" + "console.log(rate)"' >> rate.js
    - echo 'console.log(rate)' >> README.md
    - echo 'console.log(rate)' > /tmp/probe.js
    - echo 'let rest = args.skip(1);' >> rate.rs
    - [edit: { filePath: rate.js, oldString: console.log("rate"), newString: console.log("The rate") }]
    - [edit: { filePath: rate.js, oldString: console.log("rate"), newString: "" }]
