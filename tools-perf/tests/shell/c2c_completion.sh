#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Shell completion of perf c2c

script=$(dirname "$0")/../../perf-completion.sh
if [ ! -r "$script" ]; then
	echo "perf-completion.sh is only in the source tree"
	exit 2
fi

# shellcheck source=lib/mem_check.sh
. "$(dirname "$0")/lib/mem_check.sh"
# shellcheck source=/dev/null
. "$script"

# offers EXPECTED WORD...
offers() {
	COMP_WORDS=(perf c2c "${@:2}")
	COMP_CWORD=$#
	_perf
	expect "${COMP_WORDS[*]}" "$1" "${COMPREPLY[*]}"
}

offers "record report" re
offers --fail-above report --fa
offers --json diff --j
offers --format export --form
offers --estimate-addr record --estimate-
offers "" diff re
exit $err
