// Reads a list of {text, typescript} on stdin, and writes one verdict for each. It compiles the scripts and runs none.
const { spawnSync } = require("child_process");
const { readFileSync } = require("fs");
const { stripTypeScriptTypes } = require("module");
const vm = require("vm");

const valid = { judged: true };
const unjudged = { judged: false };

// What a transpiler, Bun or another Node may accept where this one does not: JSX, decorators, `using` and import attributes.
const extension = /^\s*(export\s+(default\s+)?)?@\w|\busing\s+[\w$]+\s*=|["']\s*(with|assert)\s*\{|^\s*(static\s+)?accessor\s/;
const needsModule = /outside a module|Unexpected token 'export'|await is only valid/;

function errorOf(compile) {
  try {
    compile();
  } catch (error) {
    return error;
  }
}

// Node begins its report of a syntax error with "name:line".
function lineIn(report) {
  return Number(/^.*:(\d+)\n/.exec(report)?.[1] ?? 1);
}

// The error of a module has its line only when Node itself prints it.
function lineInModule(text) {
  return lineIn(spawnSync(process.execPath, ["--input-type=module", "--check"], { input: text, encoding: "utf8" }).stderr);
}

function invalid(text, line, message) {
  const lines = text.trimEnd().split("\n");
  if (message.includes("'<'") || extension.test(lines[line - 1] ?? "")) return unjudged;
  return { judged: true, fault: { line: Math.min(line, lines.length), text: message.split("\n")[0] } };
}

function judgeJavaScript(text) {
  const asScript = errorOf(() => vm.compileFunction(text.replace(/^#!/, "//"), [], { filename: "script" }));
  const asModule = asScript && errorOf(() => new vm.SourceTextModule(text));
  if (!asModule) return valid;
  if (asScript.name !== "SyntaxError" || asModule.name !== "SyntaxError") return unjudged;

  // The script is of the kind as which more of it parses.
  const scriptLine = lineIn(asScript.stack);
  const moduleLine = lineInModule(text);
  if (moduleLine > scriptLine || needsModule.test(asScript.message)) return invalid(text, moduleLine, asModule.message);
  return invalid(text, scriptLine, asScript.message);
}

function judgeTypeScript(text) {
  if (!stripTypeScriptTypes) return unjudged;
  const error = errorOf(() => stripTypeScriptTypes(text, { sourceUrl: "script" }));
  if (!error) return valid;
  // Node refuses some valid TypeScript, such as an enum, or a parameter called "arguments" in a declaration.
  const isSyntax = error.code === "ERR_INVALID_TYPESCRIPT_SYNTAX" && !/not supported|strict mode/.test(error.message);
  return isSyntax ? invalid(text, lineIn(error.stack), error.message) : unjudged;
}

const scripts = JSON.parse(readFileSync(0, "utf8"));
console.log(JSON.stringify(scripts.map((script) => (script.typescript ? judgeTypeScript : judgeJavaScript)(script.text))));
