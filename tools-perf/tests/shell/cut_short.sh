#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Recordings that were cut short

set -e

tmp=$(mktemp -d /tmp/__perf_test.cut_short.XXXXX)
trap 'rm -rf "${tmp}"' EXIT
err=0

fail() {
	echo "$* [Failed]"
	err=1
}

# samples FILE: the warnings go to ${tmp}/stderr
samples() {
	perf script -i "$1" -F tid,time,ip --ns 2> "${tmp}/stderr" | sort
}

header_field() {
	perf report -i "$1" --header-only | awk -v name="# $2" 'index($0, name) == 1 { print $NF }'
}

# check WHAT all|some WARNING: compare ${tmp}/cut with the whole recording
check() {
	samples "${tmp}/cut" > "${tmp}/got"
	grep -q "$3" "${tmp}/stderr" || fail "$1: no warning"
	if [ "$2" = all ]; then
		cmp -s "${tmp}/got" "${tmp}/want" || fail "$1: samples are missing"
	elif [ ! -s "${tmp}/got" ] || [ -n "$(comm -23 "${tmp}/got" "${tmp}/want")" ]; then
		fail "$1: no samples, or wrong ones"
	fi
}

# test_form NAME [record options]
test_form() {
	local name=$1 data=${tmp}/$1.data offset size

	shift
	# A small buffer gives many rounds, and many compressed records.
	if ! perf record -q -N -e cpu-clock:u -m 4 -o "${data}" "$@" -- perf test -w noploop; then
		echo "Cannot record [Skipped]"
		exit 2
	fi
	samples "${data}" > "${tmp}/want"
	offset=$(header_field "${data}" "data offset")
	size=$(header_field "${data}" "data size")

	head -c $((offset + size - size / 4 + 3)) "${data}" > "${tmp}/cut"
	check "${name}, cut in the events" some "cut short.*%"

	head -c $((offset + size + 20)) "${data}" > "${tmp}/cut"
	check "${name}, cut in the feature table" all "cut short"

	head -c $(($(wc -c < "${data}") - 20)) "${data}" > "${tmp}/cut"
	check "${name}, cut in the last features" all "cut short"

	# A perf record that is killed leaves no features, and 0 as the size at byte 48.
	head -c $((offset + size)) "${data}" > "${tmp}/cut"
	dd if=/dev/zero of="${tmp}/cut" bs=1 seek=48 count=8 conv=notrunc 2> /dev/null
	check "${name}, killed" all "properly terminated"

	perf inject -i "${tmp}/cut" -o "${tmp}/injected" 2> /dev/null
	samples "${tmp}/injected" | cmp -s - "${tmp}/want" || fail "${name}, killed and injected"
}

test_trace_in_pipe() {
	local data=${tmp}/pipe.data

	perf test -w synth server out="${data}" vendor=neoverse pipe=1 samples=2000 cpus=2
	samples "${data}" > "${tmp}/want"
	head -c $(($(wc -c < "${data}") * 3 / 4)) "${data}" > "${tmp}/cut"
	check "a pipe, cut in a trace" some "cut short"
}

test_lost_features() {
	local data=${tmp}/synth.data

	perf test -w synth server out="${data}" vendor=neoverse samples=2000 cpus=2
	head -c $(($(wc -c < "${data}") * 3 / 4)) "${data}" > "${tmp}/cut"
	perf script -i "${tmp}/cut" --itrace=M -F weight 2> /dev/null | grep -c . > /dev/null ||
		fail "the fields of a trace"

	printf 'event name=a type=2\nsample count=1000\n' | perf test -w synth script out="${data}"
	head -c 20000 "${data}" > "${tmp}/cut"
	samples "${tmp}/cut" > /dev/null
	grep -q "formats of its tracepoints" "${tmp}/stderr" || fail "tracepoints"
}

test_trace_in_pipe
test_lost_features
test_form plain
if perf check feature -q zstd; then
	test_form compressed -z
fi
exit ${err}
