#!/usr/bin/env node
// Starts the executable that npm installed for this platform, and stands in for it until it ends.
"use strict";

/** @type {{ name: string, executables: Record<string, string | undefined> }} */
const { name, executables } = require(`${__dirname}/package.json`);

/** @type {(message: string) => never} */
const fail = (message) => {
  console.error(`${name}: ${message}`);
  process.exit(1);
};

/** @returns {string} */
function findExecutable() {
  const platform = `${process.platform}-${process.arch}`;
  const path = executables[platform];
  if (!path) {
    fail(`there is no build for ${platform}, only for ${Object.keys(executables).join(", ")}`);
  }
  try {
    return require.resolve(path);
  } catch {
    fail(`its package for ${platform} is not installed. Install it again with optional dependencies on; on Linux it may also need glibc.`);
  }
}

const executable = findExecutable();
const child = require("node:child_process").spawn(executable, process.argv.slice(2), { stdio: "inherit" });
/** @type {NodeJS.Signals[]} */
const signals = ["SIGINT", "SIGTERM", "SIGHUP"];
for (const signal of signals) {
  process.on(signal, () => child.kill(signal));
}
child.on("error", (error) => fail(`cannot start ${executable}: ${error.message}`));
child.on("exit", (code, signal) => {
  process.exitCode = code ?? 1;
  if (signal) {
    process.removeAllListeners(signal);
    process.kill(process.pid, signal);
  }
});
