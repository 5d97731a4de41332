#!/usr/bin/env node
// Runs the binary that the package for this platform holds.
"use strict";

/** The exit code with which azx reports an error. */
const FAILURE = 2;

/**
 * Ctrl-C reaches azx as well as this process, and azx takes a second signal as an order to stop without tidying up.
 * Node cannot tell whom else a signal reached, so one is passed on only if azx is still running after this long.
 */
const GRACE_MILLISECONDS = 500;

/**
 * @param {string} message
 * @returns {never}
 */
function fail(message) {
  console.error(`error: ${message}`);
  process.exit(FAILURE);
}

/** @returns {string} */
function findBinary() {
  const platform = `${process.platform}-${process.arch}`;
  const name = `azx-explorer-${platform}`;
  try {
    return require.resolve(`${name}/${process.platform === "win32" ? "azx.exe" : "azx"}`);
  } catch {
    return fail(
      name in require("./package.json").optionalDependencies
        ? `${name}, which holds the azx binary, is not installed; install it too, or allow optional dependencies`
        : `azx has no package for ${platform}; build it from source with cargo`,
    );
  }
}

/**
 * The descriptors that arguments name, such as 63 for `azx check <(pulumi stack export)`.
 * @param {string[]} args
 * @returns {number[]}
 */
function namedDescriptors(args) {
  const named = args.flatMap((arg) => /(?:^|=)\/(?:dev|proc\/self)\/fd\/(\d{1,3})$/.exec(arg)?.[1] ?? []);
  return named.map(Number);
}

/**
 * Runs azx as a child on the same terminal, and ends as it does.
 * @param {string} binary
 * @param {string[]} args
 * @param {number[]} descriptors Those to keep open besides the standard three.
 * @returns {void}
 */
function supervise(binary, args, descriptors) {
  const kept = [0, 1, 2, ...descriptors];
  const stdio = Array.from({ length: Math.max(...kept) + 1 }, (_, fd) => (kept.includes(fd) ? fd : "ignore"));
  /** @type {NodeJS.Signals[]} */
  const signals = process.platform === "win32" ? ["SIGINT", "SIGBREAK"] : ["SIGINT", "SIGTERM", "SIGHUP", "SIGQUIT"];
  for (const signal of signals) {
    // Windows has no way to pass one on, and its console tells every process.
    process.on(signal, () => {
      if (process.platform !== "win32") setTimeout(() => child.kill(signal), GRACE_MILLISECONDS);
    });
  }
  const child = require("node:child_process").spawn(binary, args, { stdio });
  child.on("error", (error) => fail(`cannot run ${binary}: ${error.message}; install it again`));
  child.on("exit", (code, signal) => {
    if (signal === null) process.exit(code);
    // A shell stops a loop or a script only if the command itself died of the signal.
    process.removeAllListeners(signal);
    process.kill(process.pid, signal);
    process.exit(128 + require("node:os").constants.signals[signal]);
  });
}

/**
 * Becomes azx, where Node can: from 22.15, and not on Windows. Otherwise it returns.
 * @param {string} binary
 * @param {string[]} args
 * @returns {void}
 */
function replaceProcess(binary, args) {
  if (process.platform === "win32" || !process.execve) return;
  const fs = require("node:fs");
  try {
    // Node aborts if execve fails.
    fs.accessSync(binary, fs.constants.X_OK);
  } catch {
    return;
  }
  process.execve(binary, [binary, ...args], process.env);
}

const binary = findBinary();
const args = process.argv.slice(2);
const descriptors = namedDescriptors(args);
// Node closes the descriptors that it inherited when it is replaced.
if (descriptors.length === 0) replaceProcess(binary, args);
supervise(binary, args, descriptors);
