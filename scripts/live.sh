# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# Record the programs with known answers from a timer, as they really run.

# shellcheck source=/dev/null
. "$BUILD/linux/tools/perf/tests/shell/c2c-corpus/corpus.sh"

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

# record COMMAND...: into $work/perf.data.
record() {
	"$BUILD/perf" c2c record --estimate -q -N --no-bpf-event -o "$work/perf.data" -- "$@" \
		>"$work/output"
}

# Prints "verdict|members" for the top line of $work/perf.data.
answer() {
	"$BUILD/perf" c2c report -i "$work/perf.data" --json | tee "$work/report.json" | corpus_answer
}

# Prints "source|twin|verdict|members" for each program.
# shellcheck disable=SC2154
programs() { grep -v '^#' "$corpus_dir/expected.txt"; }

first_cpu() { awk '/^Cpus_allowed_list/ { print $2 + 0 }' /proc/self/status; }

# Fails, and prints the reason, unless two threads can be recorded running at once.
can_run_live() {
	local TIMEFORMAT=%P percent

	if ! "$BUILD/perf" c2c record --estimate -o "$work/perf.data" -- true 2>"$work/error"; then
		tail -n 1 "$work/error"
		return 1
	fi
	if ! corpus_build "$work/probe" counters.c "" -DPADDED 2>/dev/null; then
		echo "gcc cannot build the programs"
		return 1
	fi
	for _ in 1 2 3; do
		percent=$({ time "$work/probe" 0.3 >/dev/null; } 2>&1)
		percent=${percent%%[.,]*}
		[ "$percent" -lt 150 ] || return 0
	done
	echo "two threads do not run in parallel here: they got $percent% of one CPU"
	return 1
}

# check_addresses SECONDS: prints the samples that are right, wrong and unattributed.
check_addresses() {
	gcc -O2 -s "$ROOT/scripts/live/addresses.c" -o "$work/addresses"
	record "$work/addresses" "$1"
	"$BUILD/perf" script -i "$work/perf.data" -F addr,data_src,ip |
		awk -f "$ROOT/scripts/live/addresses.awk" "$work/output" -
}
