// Loads a user's script or module, and finds the functions in it, exported or not.
"use strict";

const fs = require("node:fs");
const path = require("node:path");
const url = require("node:url");
const vm = require("node:vm");
const { createRequire } = require("node:module");

const MODULE_SYNTAX = /^\s*(import\s*[\s{*"']|export\s)/m;
const SCRIPT_PARAMETERS = ["exports", "require", "module", "__filename", "__dirname"];
// This is appended to the user's code, so that its private names can be reached.
const LOOKUP = "name => eval(name)";

// LeetCode's solutions use these without defining them.
globalThis.ListNode = function ListNode(val = 0, next = null) {
  Object.assign(this, { val, next });
};
globalThis.TreeNode = function TreeNode(val = 0, left = null, right = null) {
  Object.assign(this, { val, left, right });
};

/** Runs the file anew. The result has its source, its exports, and `find` for any name in it. */
async function load(file) {
  const filename = path.resolve(file);
  const source = fs.readFileSync(filename, "utf8").replace(/^\uFEFF/, "").replace(/^#!/, "//");
  const isModule = file.endsWith(".mjs") || MODULE_SYNTAX.test(source);
  const { lookup, exported } = await (isModule ? runModule : runScript)(source, filename);
  const find = (name) => {
    try {
      return lookup(name);
    } catch {
      return exported[name] ?? Object.values(exported).find((value) => value?.name === name);
    }
  };
  return { source, exported, find };
}

function runScript(source, filename) {
  const userRequire = createRequire(filename);
  for (const loaded of Object.keys(userRequire.cache)) {
    if (!loaded.includes("node_modules") && !loaded.startsWith(__dirname)) {
      delete userRequire.cache[loaded];
    }
  }
  const module = { exports: {} };
  const body = vm.compileFunction(`${source}\n;return ${LOOKUP}`, SCRIPT_PARAMETERS, { filename });
  const lookup = body(module.exports, userRequire, module, filename, path.dirname(filename));
  const isLone = typeof module.exports === "function";
  return { lookup, exported: isLone ? { default: module.exports } : module.exports };
}

async function runModule(source, filename) {
  const identifier = url.pathToFileURL(filename).href;
  const module = new vm.SourceTextModule(`${source}\n;export const __lookup = ${LOOKUP}`, {
    identifier,
    initializeImportMeta: (meta) => Object.assign(meta, { url: identifier }),
  });
  await module.link(async (specifier) => {
    const resolved = createRequire(filename).resolve(specifier);
    const imported = await import(path.isAbsolute(resolved) ? url.pathToFileURL(resolved) : resolved);
    return new vm.SyntheticModule(Object.keys(imported), function () {
      Object.entries(imported).forEach(([name, value]) => this.setExport(name, value));
    });
  });
  await module.evaluate();
  const { __lookup: lookup, ...exported } = module.namespace;
  return { lookup, exported };
}

/** Whether a class, or a constructor function, has a constructor or uses a field. */
function holdsData(type) {
  return /\bconstructor\b|\bthis\.[#\w]+\s*[=.[]/.test(type.toString());
}

/** Describes each function of a loaded file, and each method of its classes as `Class.method`. */
function listFunctions({ source, exported, find }) {
  const names = new Set([...source.match(/[A-Za-z_$][\w$]*/g) ?? [], ...Object.keys(exported)]);
  const listed = [];
  const add = (name, value, hasState) => {
    if (typeof value === "function" && source.includes(value.toString()) && !isClass(value)) {
      listed.push({ name, parameters: parameters(value, source), has_state: hasState });
    }
  };
  for (const name of names) {
    const value = name in globalThis && !source.includes(`function ${name}`) ? null : find(name);
    add(name, value, false);
    for (const owner of typeof value === "function" ? [value, value.prototype ?? {}] : []) {
      for (const [key, { value: method }] of Object.entries(Object.getOwnPropertyDescriptors(owner))) {
        add(`${name}.${key}`, key === "constructor" ? null : method, owner !== value && holdsData(value));
      }
    }
  }
  return listed;
}

function isClass(value) {
  return /^class\b/.test(value.toString());
}

/** The required parameters of a function, with their types from the JSDoc comment above it. */
function parameters(value, source) {
  const text = value.toString();
  const [, lone, list] = text.match(/^(?:async\s+)?([\w$]+)\s*=>|\(([^)]*)\)/);
  const names = (lone ?? list).split(",").map((name) => name.trim().split(/[\s=]/)[0]);
  const before = source.slice(0, source.indexOf(text));
  const [, comment = ""] = before.match(/\/\*\*((?:(?!\*\/)[^])*)\*\/[^{};]*$/) ?? [];
  const documented = [...comment.matchAll(/@param\s*\{([^}]*)\}\s*([\w$]+)/g)];
  return names.filter(Boolean).slice(0, Math.max(value.length, 1)).map((name) => {
    const [, type = ""] = documented.find((match) => match[2] === name) ?? [];
    return { name, type };
  });
}

/** The function called `name`, ready to call. A method gets `instance`, or else a new one. */
function bind(loaded, name, instance) {
  const [first, method] = name.split(".");
  const found = loaded.find(first);
  if (method === undefined) {
    return found;
  }
  const owner = Object.hasOwn(found, method) ? found : instance ?? new found();
  return owner[method].bind(owner);
}

module.exports = { load, listFunctions, bind };
