# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# Running the suites of "perf test", with TAP as the result.

# list_suites PERF: a line "NUMBER DESCRIPTION" for each suite.
list_suites() { (cd / && "$1" test list 2>&1) | sed -n 's/^ *\([0-9]*\): /\1 /p'; }

# run_suite PERF NUMBER DESCRIPTION: prints TAP, and the suite's output on stderr.
run_suite() (
	perf=$(realpath "$1")
	home=$(mktemp -d)
	trap 'rm -rf "$home"' EXIT
	cd "$home" || exit
	status=0
	# Shell suites take perf from PATH. None may ask a debuginfod server, or
	# read or fill the user's own ~/.perfconfig and ~/.debug.
	PATH=${perf%/*}:$PATH HOME=$home DEBUGINFOD_URLS='' PERF_EXEC_PATH=${perf%/*}/source \
		ASAN_OPTIONS=log_path=$home/.sanitizer UBSAN_OPTIONS=log_path=$home/.sanitizer \
		timeout -k 10 "${TIMEOUT:-600}" "$perf" test -vv "$2" </dev/null >.output 2>&1 || status=$?
	cat .output >&2
	SUITE=$3 awk -v number="$2" -v status=$status -f "$ROOT/scripts/perf-test.awk" .output

	# A suite may have discarded that perf's status and its stderr.
	if compgen -G '.sanitizer.*' >/dev/null; then
		echo "not ok - $3: a sanitizer complained"
		sed -n '1,60 s/^/# /p' .sanitizer.*
	fi
)
