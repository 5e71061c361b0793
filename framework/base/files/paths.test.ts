import { expect, test } from "vitest";
import { normalizePath } from "./paths.ts";

const ON_C = ["C:\\Users\\me\\shop", "c:/Users/me/shop", "/c/Users/me/shop"];
const ON_D = ["D:\\shop", "D:/shop", "/d/shop"];

test.each([[ON_C], [ON_D]])("each spelling of %j holds the files of the others", (spellings) => {
  for (const root of spellings)
    for (const folder of spellings) {
      expect(normalizePath(root, `${folder}/src/a.ts`)).toBe("src/a.ts");
      expect(normalizePath(root, "a.ts", `${folder}/src`)).toBe("src/a.ts");
    }
});

test.each([
  ["D:\\shop", "/mnt/d/shop/a.ts", "a.ts"],
  ["D:\\shop", "/cygdrive/d/shop/a.ts", "a.ts"],
  ["D:\\shop", "/c/shop/a.ts", "C:/shop/a.ts"],
  ["/d/shop", "/d/other/A.ts", "/d/other/A.ts"],
  ["/home/me/shop", "~/shop/a.ts", "a.ts"],
  ["C:\\Users\\me\\shop", "~/shop", "."],
  ["/home/me/shop", "~/.ssh/config", "~/.ssh/config"],
  ["/srv/shop", "~/shop/a.ts", "~/shop/a.ts"],
])("from %s, %s is %s", (root, path, wanted) => expect(normalizePath(root, path)).toBe(wanted));
