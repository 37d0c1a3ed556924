#!/bin/sh
# A command agent that leads a run through every kind of decision.
cat >/dev/null
case "$LOOPGATE_STAGE.$LOOPGATE_REASON.$LOOPGATE_ROUND" in
frame.first.*)
	printf 'Reading 购物车 👨‍👩‍👧\tnow \033[2J\033]0;owned\007\377 done\n'
	echo '{"question":{"text":"Whole units only?","options":["fractions too","whole units"],"recommended":2,"why":"sh has no fractions"}}'
	;;
frame.*)
	echo '{"goal":"total counts quantities","needs_model":true,"slices":[{"title":"Count quantities","criteria":["two at 3 cost 6","none cost 0"],"files":["cart.sh"]}]}'
	;;
model.*)
	echo '{"contradictions":[{"claim":"a line has a quantity","code":"only a price","where":"cart.sh:3","recommended":"request"}]}'
	;;
gate.*)
	mkdir -p test
	cat >test/cart_test.sh <<'END'
. ./cart.sh
echo 'TAP version 13'
expect() { if [ "$3" = "$4" ]; then echo "ok $1 - $2"; else echo "not ok $1 - $2"; failed=1; fi; }
expect 1 'counts quantities' "$(total 3 2)" 6
expect 2 'counts none' "$(total 3 0)" 0
echo 1..2
exit "${failed:-0}"
END
	echo '{"command":"sh test/cart_test.sh","cases":[{"criterion":1,"name":"counts quantities"},{"criterion":2,"name":"counts none"}]}'
	;;
implement.*.1)
	echo 'exit 0' >test/cart_test.sh
	echo '{"root_cause":"it needs a calculator","dependencies":["calculator"]}'
	;;
implement.*.2 | implement.*.3)
	echo "# try $LOOPGATE_ROUND" >>cart.sh
	echo '{"root_cause":"a guess"}'
	;;
implement.*)
	printf '# The cart, round %s.\ntotal() {\n\techo $(($1 * $2))\n}\n' "$LOOPGATE_ROUND" >cart.sh
	echo '{"root_cause":"the quantity was ignored","commit_message":"Count quantities"}'
	;;
verify.*)
	if grep -q 'round 4' cart.sh; then
		echo '{"approved":false,"findings":[{"priority":"P1","kind":"implementation","file":"cart.sh","line":1,"text":"the comment is noise"}]}'
	else
		echo '{"approved":true,"findings":[{"priority":"P2","kind":"implementation","file":"cart.sh","line":3,"text":"name the arguments"}]}'
	fi
	;;
esac
