#!/bin/sh
# Wraps a test runner when a command is run again to reach the tests that it left out.
# It removes the flags that stop the runner at a failure, and masks the runner's status,
# so that make or the script runs its later steps. Any other call goes straight through.
here=${0%/*} name=${0##*/}
scratch=${here%/*}

outside=$(IFS=:; set -f; for dir in $PATH; do [ "$dir" = "$here" ] || printf '%s:' "$dir"; done)
outside=${outside%:}
program=$(PATH=$outside; command -v "$name") || { echo "sh: 1: $name: not found" >&2; exit 127; }

case "$name $* " in
"go test "* | "go -C "*" test "*) runner=go ;;
"cargo test "* | "cargo +"*" test "*) runner=cargo ;;
pytest\ * | py.test\ * | python*" -m pytest "* | "uv run"*" pytest "* | "poetry run"*" pytest "*) runner=pytest ;;
*" -m unittest "*) runner=unittest ;;
node*" --test "* | node*/jest\ * | node*/jest.js\ * | node*/vitest\ * | node*/vitest.mjs\ * | node*/mocha\ * | node*/mocha.js\ * | node*/playwright\ test\ *) runner=node ;;
*)
	# A version manager's shim may look on PATH in its turn, and find this script again.
	[ "$LOOPGATE_STOOD_IN" != "$name $*" ] || PATH=$outside
	LOOPGATE_STOOD_IN="$name $*" exec "$program" "$@"
	;;
esac

lifted=
for arg; do
	shift
	case "$runner $arg" in
	"go -failfast"* | "go --failfast"* | "go -test.failfast"* | "cargo --no-fail-fast" | "unittest --failfast" | "unittest -f") continue ;;
	"unittest -"[bcqv]f) arg=${arg%f} ;;
	"unittest -f"[bcqv]) arg=-${arg#-f} ;;
	"pytest --") set -- "$@" --maxfail=0; lifted=yes ;;
	esac
	set -- "$@" "$arg"
	if [ "$runner $arg" = "cargo test" ] && [ -z "$lifted" ]; then
		set -- "$@" --no-fail-fast
		lifted=yes
	fi
done
case $runner in
go)
	GOFLAGS="${GOFLAGS-$("$program" env GOFLAGS)} -failfast=false"
	[ ! -s "$scratch/go-crashers" ] || GOFLAGS="$GOFLAGS \"-exec=/bin/sh '$scratch/goexec.sh'\""
	export GOFLAGS
	;;
cargo)
	[ ! -s "$scratch/cargo-crashers" ] || export RUST_TEST_THREADS=1
	skips=$(while read -r test; do [ -z "$test" ] || printf ' --skip %s' "$test"; done <"$scratch/cargo-crashers")
	case "$skips: $* " in
	:*) ;;
	*" -- "*) set -- "$@" --exact $skips ;;
	*) set -- "$@" -- --exact $skips ;;
	esac
	;;
pytest)
	[ -n "$lifted" ] || set -- "$@" --maxfail=0
	export PYTHONPATH="${PYTHONPATH:+$PYTHONPATH:}$scratch/python"
	export PYTEST_ADDOPTS="$PYTEST_ADDOPTS --continue-on-collection-errors -p loopgate_rest"
	;;
esac

# The programs that the tests themselves start are not wrapped.
PATH=$outside "$program" "$@" && exit
echo "$name" >>"$scratch/passed-over"
printf '\nloopgate: going on past a failure, to reach the rest\n'
