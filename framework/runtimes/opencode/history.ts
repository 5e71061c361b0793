import { homedir } from "node:os";
import { dirname, join, resolve } from "node:path";
import type { History } from "../transcripts/history.ts";

export const history: History = {
  folders() {
    const { XDG_DATA_HOME: xdg, OPENCODE_DB: database } = process.env;
    const data = join(xdg || join(homedir(), ".local/share"), "opencode");
    return [database ? dirname(resolve(data, database)) : data];
  },
};
