/** One file of an apply_patch call. */
export interface PatchedFile {
  action: "add" | "update" | "delete";
  path: string;
  movedTo?: string;
}

const HEADER = /^\*\*\* (Add File|Update File|Delete File|Move to):(.*)$/gm;

/** The files that an apply_patch text names, in order. */
export function patchedFiles(patchText: string): PatchedFile[] {
  const files: PatchedFile[] = [];
  for (const [, header, written = ""] of patchText.trimStart().matchAll(HEADER)) {
    const path = written.trim();
    const last = files.at(-1);
    if (header !== "Move to") {
      files.push({ action: header === "Add File" ? "add" : header === "Delete File" ? "delete" : "update", path });
    } else if (last) last.movedTo = path;
  }
  return files;
}
