# SPDX-License-Identifier: GPL-2.0
# Turn the output of "perf test -vv NUMBER", which exited with "status", into TAP.

function report(result, what) { print result, ++count, "-", what }

BEGIN { suite = ENVIRON["SUITE"] }

$0 ~ "^ *" number "(\\.[0-9]+)?: " && match($0, / *: (Ok|Skip( \(.*\))?|FAILED!)$/) {
	name = substr($0, 1, RSTART - 1)
	result = substr($0, RSTART)
	sub(/^ *[0-9.]+: /, "", name)
	sub(/^ *: /, "", result)
	if ($1 != number ":")
		name = suite ": " name

	if (result == "Ok") {
		report("ok", name)
	} else if (result == "FAILED!") {
		report("not ok", name)
		printf "%s", output
		failed = 1
	} else {
		# A shell suite's reason is the last thing that it printed.
		if (sub(/^Skip \(/, "", result))
			said = substr(result, 1, length(result) - 1)
		report("ok", name " # SKIP " (said == "" ? "the suite gave no reason" : said))
	}
	said = output = ""
	lines = 0
	next
}

/^--- start|^---- end|^test child forked/ || $0 ~ "^ *" number "(\\.[0-9]+)?: " { next }
NF { said = $0 }
NF && !/\[Success\]$/ && lines++ < 40 { output = output "# " $0 "\n" }

END {
	if (!count || (status && !failed))
		report("not ok", suite ": perf test gave no result, status " status)
}
