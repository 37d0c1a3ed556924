// Loaded through NODE_OPTIONS, so that it reaches a test runner behind make, npm
// or a script. It has the runner name every test, and leaves other programs alone.
'use strict';
const fs = require('fs');
const path = require('path');

const args = process.argv.slice(2);
const report = (runner) => path.join(__dirname, `${runner}-${process.pid}.json`);
const given = (pattern) => args.some((arg) => pattern.test(arg));

function add(...flags) {
  const end = process.argv.indexOf('--');
  process.argv.splice(end < 0 ? process.argv.length : end, 0, ...flags);
}

// Tests, and the programs that they start, do not get this script.
function leave() {
  const options = (process.env.NODE_OPTIONS || '').replace(/--require "[^"]*\/loopgate-preload\.cjs"/, '').trim();
  if (options) process.env.NODE_OPTIONS = options;
  else delete process.env.NODE_OPTIONS;
}

function jest() {
  if (!given(/^--(json|output-?file|list-?tests|show-?config|init|watch)/i)) add('--json', `--outputFile=${report('jest')}`);
}

function vitest() {
  if (given(/^(--outputFile|--reporter=json$|json$|list$|bench$|init$)/)) return;
  if (!given(/^--reporter/)) add('--reporter=default');
  add('--reporter=json', `--outputFile.json=${report('vitest')}`);
}

function playwright() {
  if (args[0] !== 'test' || given(/^--list$/)) return;
  if (!given(/^--reporter/)) { add('--reporter=list,html'); process.env.PLAYWRIGHT_HTML_OPEN = 'never'; }
  process.argv = process.argv.map((arg) => arg.replace(/^--reporter=(dot|line)$/, '--reporter=list'));
}

// Mocha takes one reporter only, so its events are written down in Jest's format.
function mocha(home) {
  const { prototype } = require(home).Runner;
  const { emit } = prototype;
  const statuses = { pass: 'passed', fail: 'failed', pending: 'pending' };
  const tests = [];
  let running = false;
  prototype.emit = function (event, test) {
    if (event === 'start' || event === 'end') running = event === 'start';
    if (event === 'start') leave();
    if (statuses[event] && test && test.type !== 'hook' && test.titlePath) {
      const titles = test.titlePath();
      tests.push({ ancestorTitles: titles.slice(0, -1), title: titles[titles.length - 1], status: statuses[event] });
    }
    return emit.apply(this, arguments);
  };
  process.on('exit', () => {
    if (!running && tests.length === 0) return;
    try {
      fs.writeFileSync(report('mocha'), JSON.stringify({ unfinished: running, testResults: [{ assertionResults: tests }] }));
    } catch {
      // The runner's text is read instead.
    }
  });
}

const runners = [
  [/^(.*\/jest(?:-cli)?)\/bin\/jest\.js$/, jest],
  [/^(.*\/vitest)\/vitest\.mjs$/, vitest],
  [/^(.*\/(?:@playwright\/test|playwright))\/cli\.js$/, playwright],
  [/^(.*\/mocha)\/(?:bin\/_?mocha|lib\/cli\/cli)(?:\.c?js)?$/, mocha],
];

try {
  if (process.env.NODE_TEST_CONTEXT) {
    leave();
  } else if (require('worker_threads').isMainThread) {
    const program = fs.realpathSync(process.argv[1]);
    const [pattern, ask] = runners.find(([pattern]) => pattern.test(program));
    fs.accessSync(__dirname, fs.constants.W_OK);
    ask(pattern.exec(program)[1]);
    // Mocha starts itself again when it is given flags for Node, so it leaves later.
    if (ask !== mocha) leave();
  }
} catch {
  // Not a test runner, or one that cannot be asked.
}
