#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# perf c2c report --json
# sanitize

set -euo pipefail

if ! command -v jq >/dev/null; then
	echo "jq is not installed"
	exit 2
fi

dir=$(mktemp -d /tmp/__perf_test.c2c_json.XXXXX)
trap 'rm -rf "$dir"' EXIT

holds() {
	echo "Checking that $1"
	jq -e "$2" "$dir/json" >/dev/null
}

for vendor in intel amd power neoverse; do
	perf test -w synth server samples=20000 hot_lines=20 vendor=$vendor |
		perf c2c report -i - --json >"$dir/json" 2>/dev/null

	holds "the counts of $vendor add up" '
		.version == 1 and .samples.total == 20000 and
		(.load_sources | add) == .samples.loads and
		(.store_sources | add) == .samples.stores and
		(.samples | .loads + .stores + .not_memory + .unparsed) == 20000 and
		([.origins[].samples] | add) == .samples.loads - .load_sources.load_no_address'
	holds "its lines are ranked, and their accesses add up" '
		(.lines | length) >= 20 and
		[.lines[].share] == ([.lines[].share] | sort | reverse) and
		all(.lines[]; (.address | test("^0x[0-9a-f]+$")) and
		    ([.accesses[].samples] | add) == .samples.total and
		    ([.accesses[].contended] | add) == .contended and
		    (.overlap | add) == .contended)'
done

perf test -w synth script <<'EOF' | perf c2c report -i - --json >"$dir/json" 2>/dev/null
comm name=\x22\x5c\x0a\xff</b\xc3\xa9
sample addr=0xffff888000001008 src=0x10668800842 weight=100
EOF
holds "any name is text" '.lines[0].accesses[0].comm == "\"\\\n\ufffd</b\u00e9"'
holds "an address keeps its 64 bits" '.lines[0].address == "0xffff888000001000"'
holds "one sample accuses nobody" '.lines[0].verdict == "unclear" and .contention == false'

# More than a pipe holds, so perf is reading when it is interrupted.
mkfifo "$dir/pipe"
(trap - INT; exec perf c2c report --json <"$dir/pipe" >"$dir/json") &
{ perf test -w synth server samples=5000; kill -INT $!; } >"$dir/pipe"
wait $!
holds "Ctrl-C ends a piped recording" '.samples.total == 5000'

echo "Checking that an empty pipe is named"
true | { perf c2c report --json 2>&1 || :; } | grep -c "add -i perf.data"

echo "Checking that the manual has every key"
manual=$(dirname "$0")/../../Documentation/perf-c2c-json.txt
[ -e "$manual" ] || exit 0
perf test -w synth server samples=5000 | perf c2c report -i - --json 2>/dev/null |
	jq -r '[paths[] | strings] | unique[]' | while read -r key; do
	grep -qw "$key" "$manual" || { echo "$key is not documented"; exit 1; }
done
