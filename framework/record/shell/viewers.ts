// Programs that mostly show something, but that write a file, run a program or change the machine when asked to.
import type { FileUse, Reader } from "./file-use.ts";
import { parseOptions } from "./options.ts";
import { UNKNOWN } from "./words.ts";

/** xxd's long options have one dash, so the usual parser would read `-ps` as `-p -s`. */
const XXD_VALUED = /^--?(?:[cglnosR]|cols|groupsize|len|name|offset|seek)$/;
const PAGER_VALUED = "b h j k o O p P t T x y z log-file LOG-FILE pattern prompt tabs";

/** `xxd IN OUT`, with `-r` or without, writes OUT. */
const xxd: Reader = (args) =>
  inputThenOutput(args.filter((arg, index) => !/^-./.test(arg) && !XXD_VALUED.test(args[index - 1] ?? "")));

const less: Reader = (args) => {
  const options = parseOptions(args, PAGER_VALUED);
  return {
    reads: options.operands.filter((word) => !word.startsWith("+")),
    writes: options.values("o", "O", "log-file", "LOG-FILE"),
    // `+G` and `+/text` only move. Any other opening command, such as `+!make`, may do anything.
    opaque: options.operands.some((word) => /^\+(?!\d*[gGF]?$|[/?])/.test(word)),
  };
};

export const VIEWERS: Record<string, Reader> = {
  xxd,
  less,
  more: less,
  uniq: (args) => inputThenOutput(parseOptions(args, "f s w").operands),
  bat: (args) => {
    const options = parseOptions(args, "l r H language line-range pager");
    if (options.operands[0] === "cache" || options.has("generate-config-file")) return { opaque: true };
    return {
      reads: options.operands,
      opaque: options.values("pager").some((pager) => !/^(?:cat|never)?$/.test(pager)),
    };
  },
  base64: (args) => {
    const options = parseOptions(args, "b o w break output wrap");
    return { reads: options.operands, writes: options.values("o", "output").filter((file) => file !== "-") };
  },
  sort: (args) => {
    const options = parseOptions(args, "o k t output compress-program");
    return { reads: options.operands, writes: options.values("o", "output"), opaque: options.has("compress-program") };
  },
  tree: (args) => {
    const options = parseOptions(args, "o I L P");
    return { writes: options.has("R") ? [`${UNKNOWN}the pages that tree writes`] : options.values("o") };
  },
  file: (args) => ({ writes: parseOptions(args).has("C", "compile") ? [`${UNKNOWN}whatever file compiles`] : [] }),
  date: (args) => {
    const options = parseOptions(args, "d f r v I date file reference");
    const setsClock = options.operands.some((word) => /^[\d.]+$/.test(word)) && !options.has("j");
    return { opaque: setsClock || options.has("s", "set") };
  },
  hostname: (args) => ({ opaque: parseOptions(args).operands.length > 0 }),
  // `env PROGRAM` is taken off as a wrapper. What is left prints the variables, or runs the text after a later `-S`.
  env: (args) => ({ opaque: parseOptions(args, "u C S").has("S", "split-string") }),
};

function inputThenOutput([input, ...outputs]: string[]): FileUse {
  return { reads: input === undefined ? [] : [input], writes: outputs.filter((file) => file !== "-") };
}
