#!/bin/sh
# Runs a Go package's test binary without the tests that crashed it. The flag -skip of
# go test itself would leave out tests of the same name in every other package too.
package=$(go list -e -f '{{.ImportPath}}' . 2>/dev/null)
binary=$1 skip= serial=
shift
while read -r crashed test; do
	[ "$crashed" = "$package" ] || continue
	if [ -z "$test" ]; then serial=yes; else skip=${skip:+$skip|}$test; fi
done <"${0%/*}/go-crashers"

for arg; do
	shift
	case $arg in
	-test.skip=?*) skip=${skip:+$skip|}${arg#*=} ;;
	-test.parallel=*) [ -n "$serial" ] || set -- "$@" "$arg" ;;
	*) set -- "$@" "$arg" ;;
	esac
done
exec "$binary" ${skip:+"-test.skip=$skip"} ${serial:+-test.parallel=1} "$@"
