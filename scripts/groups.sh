# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# The groups of the cover letter, each by a part of its first patch's subject.

GROUP_STARTS='Describe a made-up machine
Add one classifier
Document the size limit of an AUX area
Give %ebx its number
Copy the branch stack that LBR
Find source lines in the first 64 KiB
Say when a decoded address is not the exact one'

# Put the number of its group before each line of stdin, a list of the patches.
number_groups() {
	awk -v starts="${GROUP_STARTS//$'\n'/|}" '
		BEGIN { nr = split(starts, start, "|") }
		group < nr && index($0, start[group + 1]) { group++ }
		{ print group, $0 }
		END {
			if (group < nr) {
				print "error: no patch starts group " group + 1 >"/dev/stderr"
				exit 1
			}
		}'
}
