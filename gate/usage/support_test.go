package usage_test

import (
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"loopgate/adapters/git"
	"loopgate/gate/source"
	"loopgate/gate/usage"
	"loopgate/internal/testenv"
)

// In each project, a file whose name ends in "!" serves only the tests. No other does.
var projects = map[string]string{
	"a library whose entry points only tests import": `
-- package.json --
{"name": "fares", "bin": "bin/cli.js", "scripts": {"test": "mocha --require ./boot/env.js", "release": "node tools/release.js"}}
-- fare.js --
const assert = require('assert');
exports.fare = (km) => { assert(km > 0); if (km > 99) throw new RangeError('far'); return km; };
-- validate.js --
exports.validate = (km) => { if (km < 0) throw new Error('negative'); };
-- helpers.js --
exports.round = Math.round;
-- bin/cli.js --
require('../rates/load');
-- rates/load.js --
module.exports = (zone) => require('../zones/' + zone + '.json');
-- zones/north.json --
{}
-- tools/release.js --
console.log(1);
-- boot/env.js! --
process.env.TZ = 'UTC';
-- kit/build.js! --
exports.trip = () => ({ km: 3 });
-- same.js! --
exports.same = (a, b) => { if (a !== b) throw new Error('differs'); };
-- spec/support/loaded.js! --
global.x = 1;
-- tables/prices.json! --
[1]
-- test/trip.test.js --
const { fare } = require('../fare'), { same } = require('../same'), { trip } = require('../kit/build');
const prices = require('../tables/prices.json'), north = require('../zones/north.json');
require('../bin/cli'); require('../tools/release');
it('costs', () => {
  same(fare(trip().km), prices[0]);
  const far = fare(9);
});
-- test/refuses.test.js --
const { validate } = require('../validate');
it('accepts', () => { validate(1); });
-- test/helpers.test.js --
require('../helpers'); require('../fare');
`,
	"TypeScript with aliases": `
-- src/cart.ts --
export const total = 1;
-- src/testing/index.ts --
export const fake = 1;
-- src/index.ts --
export * from './testing';
-- src/utils/render.tsx! --
import { render } from '@testing-library/react';
-- src/cart.spec.ts --
import { total } from './cart.js';
import { render } from '@/utils/render';
import { fake } from './testing';
`,
	"Python": `
-- pyproject.toml --
[project.scripts]
shop = "shop.cli:main"
-- shop/__init__.py --
-- shop/cli.py --
from . import mock_data
-- shop/mock_data.py --
ROWS = []
-- shop/cart.py --
def total(n):
    assert n >= 0
    return n
-- qa/plugin.py! --
import pytest
-- qa/compare.py! --
def same(a, b):
    assert a == b
-- shop/factories.py! --
def item():
    return 1
-- shop/limits.py --
def require_stock(n):
    if n < 0:
        raise ValueError(n)
-- shop/close.py! --
def close(a, b):
    return abs(a - b) < 0.01
-- shop/stock.py --
def covers(a, b):
    return a >= b
-- tests/test_rounding.py --
from shop.cart import total
from shop.close import close
from shop.stock import covers

def test_rounding():
    assert close(total(1), 1.0)
    assert covers(total(1), 1)
    assert not covers(total(1), 2)
-- tables/totals.json! --
[[1, 1]]
-- tests/test_totals.py --
from shop.cart import total
from shop.limits import require_stock

def test_table():
    require_stock(0)
    with pytest.raises(ValueError):
        require_stock(-1)
    for count, want in json.load(open("tables/totals.json")):
        assert total(count) == want
-- conftest.py --
pytest_plugins = ["qa.plugin"]
-- tests/test_flow.py --
from shop import (
    cli,
    factories, mock_data,
)
from shop.cart import total
import qa.compare

def test_total():
    qa.compare.same(total(1), 1)
    assert total(2) == 2
`,
	"Go": `
-- go.mod --
module example.com/shop
-- cart.go --
package shop
import "fmt"
func Total() error { return fmt.Errorf("no") }
-- stub.go --
package shop
func Stub() {}
-- must.go! --
package shop
import "testing"
func must(t *testing.T, err error) {}
-- cmd/main.go --
package main
import "example.com/shop"
func main() { shop.Stub() }
-- internal/check/check.go! --
package check
import (
	"fmt"
	"testing"
)
func Equal(t *testing.T) { fmt.Println() }
-- qa/qa.go! --
package qa
func Near(a, b int) bool { return a-b < 2 }
-- sum_test.go --
package shop
import "example.com/shop/qa"
func TestSum(t *testing.T) { if got := Sum(); !qa.Near(got, tc.want) { t.Fail() } }
-- flow_test.go --
package shop
import "example.com/shop/internal/check"
func TestFlow(t *testing.T) { err := Total(); must(t, err); check.Equal(t); Stub() }
`,
	"Rust and shell": `
-- src/lib.rs --
mod cart;
#[cfg(test)]
mod common;
-- src/cart.rs --
pub fn total() { panic!() }
-- src/common.rs! --
pub fn same() {}
-- cart.sh --
total() { :; }
-- kit/assertions.sh! --
same() { :; }
-- tests/run.sh --
. ./cart.sh
. ./kit/assertions.sh
`,
}

func TestSupportIsToldFromTheCodeUnderTest(t *testing.T) {
	env := testenv.New(t)
	env.Apply(t)
	for name, archive := range projects {
		files, want := map[string]string{}, map[string]bool{}
		for _, file := range txtar.Parse([]byte(archive)).Files {
			path, support := strings.CutSuffix(file.Name, "!")
			files[path], want[path] = string(file.Data), support
		}
		repo, err := git.Open(t.Context(), env.Repo(t, files))
		if err != nil {
			t.Fatal(err)
		}
		var everyFile []git.Delta
		for path := range want {
			everyFile = append(everyFile, git.Delta{Path: path})
		}
		for path, support := range want {
			if source.IsTest(path) {
				continue
			}
			for _, ahead := range [][]git.Delta{nil, everyFile} {
				tree := usage.In(repo, "HEAD")
				tree.ReadAhead(t.Context(), ahead)
				if tree.IsSupport(t.Context(), path) != support || tree.Err() != nil {
					t.Errorf("%s, with %d files read ahead: %s is support: want %v (%v)", name, len(ahead), path, support, tree.Err())
				}
			}
		}
	}
}
