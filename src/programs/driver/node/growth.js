// Serves `ludometer growth`: lists a file's functions, and measures one call at a time.
"use strict";

const fs = require("node:fs");
const path = require("node:path");
const { bind, listFunctions, load } = require("./loader.js");

// A call is made this often and the cheapest is kept, since the first pays for compiling.
const REPEATS = 2;
// Node's usual limit on the stack.
const STACK_BYTES = 984 * 1024;
// A bisection of the stack's frames takes no more attempts than this.
const MAX_ATTEMPTS = 15;
// Most calls need fewer frames than this, so the first attempt leaves just so many.
const USUAL_FRAMES = 64;

const loadedFiles = new Map();
let randomState = 1;
let inspector;

/** Takes the place of Math.random, which cannot be seeded. It is Marsaglia's xorshift. */
function seededRandom() {
  randomState ^= randomState << 13;
  randomState ^= randomState >>> 17;
  randomState ^= randomState << 5;
  return (randomState >>> 0) / 2 ** 32;
}

async function loadOnce(file) {
  if (!loadedFiles.has(file)) {
    loadedFiles.set(file, await load(file));
  }
  return loadedFiles.get(file);
}

/** Returns a function that makes the call on newly built arguments, and on newly loaded code if asked. */
async function newCall({ function: target, setup, arguments: text, seed }, reloads) {
  if (reloads) {
    loadedFiles.clear();
  }
  randomState = seed || 1;
  const loaded = await loadOnce(target.file);
  let args = JSON.parse(text);
  let instance;
  if (setup) {
    const built = bind(await loadOnce(setup.file), setup.name)(...args);
    const isSeveral = Array.isArray(built) && built.length <= target.arity + 1;
    args = isSeveral ? built : [built];
    instance = args.length > target.arity && target.name.includes(".") ? args.shift() : undefined;
  }
  const userFunction = bind(loaded, target.name, instance);
  return () => {
    randomState = seed || 1;
    const result = userFunction(...args);
    if (result instanceof Promise) {
      result.catch(() => {});
      throw new TypeError("an async function cannot be measured; measure the one that does its work");
    }
    // A generator does its work only as its items are taken.
    while (result?.[Symbol.toStringTag] === "Generator" && !result.next().done);
  };
}

/** How often each block of the user's code has run since the last time that this was asked. */
function blockCounts() {
  if (!inspector) {
    inspector = new (require("node:inspector").Session)();
    inspector.connect();
    inspector.post("Profiler.enable");
    inspector.post("Profiler.startPreciseCoverage", { callCount: true, detailed: true });
  }
  let scripts;
  inspector.post("Profiler.takePreciseCoverage", (_, reply) => (scripts = reply.result));
  const isOurs = ({ url }) => url.startsWith("node:") || url.includes(path.basename(path.dirname(__dirname)));
  const functions = scripts.filter((script) => !isOurs(script)).flatMap((script) => script.functions);
  return JSON.stringify(functions.filter(({ ranges }) => ranges[0].count > 0));
}

/** Whether a second call does other work than the first, as it does if results are cached. */
async function keepsState(request) {
  const counts = [];
  for (const reloads of [true, false]) {
    blockCounts();
    const call = await newCall(request, reloads);
    blockCounts();
    call();
    counts.push(blockCounts());
  }
  return counts[0] !== counts[1];
}

/** The bytes of stack that a call needs, found by trying it with less and less of the stack left. */
function stackBytes(calls) {
  let [deepestFit, shallowestOverflow, next, deepest] = [0, Infinity, Infinity, 0];
  const descend = (depth) => {
    deepest = depth;
    while (shallowestOverflow - deepestFit > 1 && depth <= next) {
      if (depth < next) {
        descend(depth + 1);
        continue;
      }
      try {
        calls.pop()();
        deepestFit = depth;
      } catch {
        shallowestOverflow = depth;
      }
      next = (deepestFit + shallowestOverflow) >> 1;
    }
  };
  try {
    descend(0);
  } catch {
    shallowestOverflow = deepest;
  }
  const capacity = deepest;
  next = capacity - USUAL_FRAMES;
  descend(0);
  return (capacity - deepestFit) * Math.round(STACK_BYTES / capacity);
}

function heapBytes() {
  const { heapUsed, arrayBuffers } = process.memoryUsage();
  return heapUsed + arrayBuffers;
}

/** Times the call, and finds the memory that it allocates and the stack that it needs. */
async function measure(request) {
  const reloads = await keepsState(request);
  let [seconds, allocated] = [Infinity, Infinity];
  for (let repeat = 0; repeat < REPEATS; repeat++) {
    const call = await newCall(request, reloads);
    // The young generation is large enough that nothing is collected during the call.
    globalThis.gc({ type: "minor" });
    const before = heapBytes();
    const start = process.hrtime.bigint();
    call();
    const end = process.hrtime.bigint();
    allocated = Math.min(allocated, Math.max(heapBytes() - before, 0));
    seconds = Math.min(seconds, Number(end - start) / 1e9);
  }
  if (seconds > request.max_seconds) {
    return { failure: "work" };
  }
  const calls = [];
  while (calls.length < MAX_ATTEMPTS) {
    calls.push(await newCall(request, reloads));
  }
  return { seconds, bytes: allocated + stackBytes(calls), keeps_state: reloads };
}

/** Makes each call between two marks, at which Callgrind writes out its count. */
async function mark(request) {
  for (let repeat = 0; repeat < REPEATS; repeat++) {
    const call = await newCall(request, request.keeps_state);
    process.ppid;
    call();
    process.ppid;
  }
  return { calls: REPEATS, pid: process.pid };
}

async function answer(request) {
  try {
    if ("list" in request) {
      return { functions: listFunctions(await load(request.list)), executable: process.execPath };
    }
    return await ("keeps_state" in request ? mark(request) : measure(request));
  } catch (error) {
    const isUsers = (line) => !line.includes(__dirname) && !/\(?node:|\(<anonymous>\)/.test(line);
    const lines = String(error?.stack ?? error).split("\n").filter(isUsers);
    const traceback = lines.join("\n").replaceAll(process.cwd() + path.sep, "").replaceAll("file://", "");
    return { failure: traceback.includes("Maximum call stack") ? "depth" : "error", traceback };
  }
}

function* requestLines() {
  const chunk = Buffer.alloc(1 << 16);
  let chunks = [];
  for (let length; (length = fs.readSync(0, chunk)) > 0; ) {
    chunks.push(Buffer.from(chunk.subarray(0, length)));
    // The next request is sent only after the reply, so a line ends where a chunk does.
    if (chunk[length - 1] === "\n".charCodeAt(0)) {
      yield Buffer.concat(chunks).toString();
      chunks = [];
    }
  }
}

async function serve() {
  Math.random = seededRandom;
  for (const name of ["log", "info", "debug", "warn", "error", "table", "dir", "time", "timeEnd"]) {
    console[name] = () => {};
  }
  Object.defineProperty(process, "stdout", { value: { write: () => true } });
  for (const line of requestLines()) {
    const reply = Buffer.from(`\n#reply ${JSON.stringify(await answer(JSON.parse(line)))}\n`);
    for (let sent = 0; sent < reply.length; ) {
      sent += fs.writeSync(1, reply, sent);
    }
  }
  process.exit(0);
}

serve();
