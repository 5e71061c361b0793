/*! Includes Preact: Copyright (c) 2015-present Jason Miller, under the MIT License. */
import { render } from "preact";
import type { Page } from "../document.ts";
import { Ledger } from "./ledger/ledger.tsx";
import { Run } from "./run/run.tsx";
import { restoreTheme } from "./theme.ts";
import { unpack } from "./unpack.ts";

restoreTheme();
unpack<Page>("page").then(
  (data) => render(data.page === "run" ? <Run run={data} /> : <Ledger ledger={data} />, document.body),
  (error) => render(<p class="notice">This page is damaged, or the browser is too old: {`${error}`}</p>, document.body),
);
