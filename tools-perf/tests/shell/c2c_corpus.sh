#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# perf c2c verdicts on programs with known answers

# The binaries and their addresses are real, and the samples come from a model.
# CORPUS_VENDORS picks the encodings, CORPUS_CROSS a cross compiler's prefix,
# CORPUS_SEED another run, and CORPUS_KEEP a directory to leave the files in.

set -u

# shellcheck source=c2c-corpus/corpus.sh
. "$(dirname "$0")/c2c-corpus/corpus.sh"

vendors=${CORPUS_VENDORS:-intel amd power spe}
cross=${CORPUS_CROSS:-}
status=0

skip() {
	echo "Skip: $*"
	exit 2
}

for tool in gcc "${cross}gcc" "${cross}objdump" nm jq; do
	command -v "$tool" >/dev/null || skip "$tool is not installed"
done
perf check feature -q dwarf || skip "perf was built without libdw"
case ${cross:-$(uname -m)} in
x86_64* | aarch64* | p*pc64le*) ;;
*) skip "the model does not know this architecture's instructions" ;;
esac

if [ -n "${CORPUS_KEEP:-}" ]; then
	work=$(realpath "$CORPUS_KEEP")
else
	work=$(mktemp -d /tmp/__perf_test.c2c_corpus.XXXXX)
	trap 'rm -rf "$work"' EXIT
fi

# check NAME SOURCE EXPECTED [FLAG]
check() {
	local binary=$work/$1 source=$2 expected=$3 vendor found
	shift 3

	if ! corpus_trace "$binary" "$source" "$@" ||
	   ! corpus_build "$binary" "$source" "$cross" "$@"; then
		echo "FAIL ${binary##*/}: cannot be built"
		status=1
		return
	fi

	for vendor in $vendors; do
		found="no recording"
		corpus_record "$binary.$vendor.data" "$binary" "$source" "$cross" "$binary" \
			"$vendor" "${CORPUS_SEED:-1}" &&
			found=$(perf c2c report -i "$binary.$vendor.data" --json | corpus_answer)
		if [ "$found" = "$expected" ]; then
			echo "ok ${binary##*/}, $vendor: $found"
		else
			echo "FAIL ${binary##*/}, $vendor: '$found', not '$expected'"
			status=1
		fi
	done
}

compiles_cplusplus() {
	"$1" -x c++ -fsyntax-only /dev/null 2>/dev/null
}

while IFS='|' read -r -u 3 source twin expected; do
	if [[ $source == *.cpp ]] &&
	   ! { compiles_cplusplus gcc && compiles_cplusplus "${cross}gcc"; }; then
		echo "Left out $source: no C++ compiler"
		continue
	fi
	check "${source%.*}" "$source" "$expected"
	[ -z "$twin" ] || check "${source%.*}-padded" "$source" none -DPADDED
done 3< <(grep -v '^#' "$corpus_dir/expected.txt")

exit $status
