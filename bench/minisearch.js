// Indexes the operations of a job file with MiniSearch, and prints the seconds that each of its queries takes.
"use strict";

const { readFileSync } = require("node:fs");
// The package's types describe its ES module, whose default export is this.
const MiniSearch = /** @type {typeof import("minisearch").default} */ (/** @type {unknown} */ (require("minisearch")));

/** @type {{ operations: object[], queries: string[] }} */
const { operations, queries } = JSON.parse(readFileSync(process.argv[2], "utf8"));
const index = new MiniSearch({ fields: ["id", "path", "summary", "description"] });
index.addAll(operations);

/** @type {(query: string) => number} */
const secondsFor = (query) => {
  const start = performance.now();
  index.search(query);
  return (performance.now() - start) / 1000;
};
console.log(JSON.stringify(queries.map(secondsFor)));
