// Loaded through NODE_OPTIONS, so that it reaches a test runner behind make, npm
// or a script. It has the runner name every test and go on past a failure, and
// leaves other programs alone.
'use strict';
const fs = require('fs');
const path = require('path');
const { isMainThread } = require('worker_threads');

const args = process.argv.slice(2);
const report = (runner) => path.join(__dirname, `${runner}-${process.pid}.json`);
const given = (pattern) => args.some((arg) => pattern.test(arg));

function add(...flags) {
  const end = process.argv.indexOf('--');
  process.argv.splice(end < 0 ? process.argv.length : end, 0, ...flags);
}

// Replaces a flag that stops the run at a failure, and so overrules the configuration too.
function overrideFlag(flag, replacement) {
  const { argv } = process;
  const isItsNumber = (i) => /^\d+$/.test(argv[i]) && flag.test(argv[i - 1]);
  process.argv = argv.filter((arg, i) => i < 2 || !(flag.test(arg.split('=')[0]) || isItsNumber(i)));
  add(replacement);
}

// Calls back when a test ends the process. In a rerun that test fails instead, and the others run.
function watchExit(inTest, exited) {
  const { exit } = process;
  const trapped = fs.existsSync(path.join(__dirname, 'trap-exit'));
  process.exit = function (code) {
    if (inTest()) {
      if (trapped) throw new Error(`the test called process.exit(${code ?? ''})`);
      exited();
    }
    return exit.apply(this, arguments);
  };
}

// Keeps this script from the tests, and from the programs that they start.
function stopInheriting() {
  const options = (process.env.NODE_OPTIONS || '').replace(/--require "[^"]*\/loopgate-preload\.cjs"/, '').trim();
  if (options) process.env.NODE_OPTIONS = options;
  else delete process.env.NODE_OPTIONS;
}

function jest() {
  overrideFlag(/^(--bail|-b)$/, '--bail=0');
  if (!given(/^--(json|output-?file|list-?tests|show-?config|init|watch)/i)) add('--json', `--outputFile=${report('jest')}`);
}

function vitest() {
  if (!given(/^(list|bench|init)$/)) overrideFlag(/^--bail$/, '--bail=0');
  if (given(/^(--outputFile|--reporter=json$|json$|list$|bench$|init$)/)) return;
  if (!given(/^--reporter/)) add('--reporter=default');
  add('--reporter=json', `--outputFile.json=${report('vitest')}`);
}

function playwright() {
  if (args[0] !== 'test' || given(/^--list$/)) return;
  overrideFlag(/^(--max-failures|-x)$/, '--max-failures=0');
  if (!given(/^--reporter/)) { add('--reporter=list,html'); process.env.PLAYWRIGHT_HTML_OPEN = 'never'; }
  process.argv = process.argv.map((arg) => arg.replace(/^--reporter=(dot|line)$/, '--reporter=list'));
}

// Mocha takes one reporter only, so its events are written down in Jest's format.
function mocha(home) {
  const { Runner: { prototype }, Suite } = require(home);
  overrideFlag(/^(--bail|-b)$/, '--no-bail');
  const { bail } = Suite.prototype;
  Suite.prototype.bail = function (...value) { return bail.apply(this, value.map(() => false)); };
  const { emit } = prototype;
  const statuses = { pass: 'passed', fail: 'failed', pending: 'pending' };
  const tests = [];
  const ended = [];
  let running = false;
  let unreached = false;
  watchExit(() => running, () => {});
  prototype.emit = function (event, test) {
    if (event === 'start' || event === 'end') running = event === 'start';
    if (event === 'start') stopInheriting();
    if (event === 'end') unreached = new Set(ended).size < this.grepTotal(this.suite) || Boolean(this._abort);
    if (event === 'test end') ended.push(test);
    if (statuses[event] && test && test.type !== 'hook' && test.titlePath) {
      const titles = test.titlePath();
      tests.push({ ancestorTitles: titles.slice(0, -1), title: titles[titles.length - 1], status: statuses[event] });
    }
    return emit.apply(this, arguments);
  };
  process.on('exit', () => {
    if (!running && tests.length === 0) return;
    try {
      fs.writeFileSync(report('mocha'), JSON.stringify({ unfinished: running, unreached, testResults: [{ assertionResults: tests }] }));
    } catch {
      // The runner's text is read instead.
    }
  });
}

// Each file of node --test has a process, which leaves a mark behind if it ends before its tests do.
function nodeTestFile() {
  const mark = (what) => path.join(__dirname, `${what}-${process.pid}`);
  // Node makes each test, suite and hook an async resource of the type "Test".
  const made = [];
  require('async_hooks').createHook({ init(id, type, trigger, resource) { if (type === 'Test') made.push(resource); } }).enable();
  const testsLeft = () => made.some((test) => test.constructor.name === 'Test' && test.parent && !test.filtered && test.endTime === null);
  fs.writeFileSync(mark('started'), '');
  watchExit(testsLeft, () => fs.writeFileSync(mark('exited'), ''));
  const clear = () => fs.rmSync(mark('started'), { force: true });
  process.on('beforeExit', clear);
  process.on('exit', () => testsLeft() || clear());
}

const runners = [
  [/^(.*\/jest(?:-cli)?)\/bin\/jest\.js$/, jest],
  [/^(.*\/vitest)\/vitest\.mjs$/, vitest],
  [/^(.*\/(?:@playwright\/test|playwright))\/cli\.js$/, playwright],
  [/^(.*\/mocha)\/(?:bin\/_?mocha|lib\/cli\/cli)(?:\.c?js)?$/, mocha],
];

try {
  if (process.env.NODE_TEST_CONTEXT) {
    stopInheriting();
    if (isMainThread) nodeTestFile();
  } else if (isMainThread) {
    const program = fs.realpathSync(process.argv[1]);
    const [pattern, instrument] = runners.find(([pattern]) => pattern.test(program));
    fs.accessSync(__dirname, fs.constants.W_OK);
    instrument(pattern.exec(program)[1]);
    // Mocha starts itself again when it is given flags for Node, so it keeps the script until its tests start.
    if (instrument !== mocha) stopInheriting();
  }
} catch {
  // Not a test runner, or one that cannot be instrumented.
}
