// SPDX-License-Identifier: GPL-2.0
/* What output must look like, by RFC 8259 and RFC 4180. This shares no code with perf. */
#include <ctype.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <wchar.h>
#include "fuzzer.h"

/* UTF-8, with no control character but the end of a line. */
void expect_text(const char *output)
{
	mbstate_t state = {};
	wchar_t c;

	while (*output) {
		size_t len = 1;

		c = (unsigned char)*output;
		if (c >= 0x80)
			len = mbrtowc(&c, output, strnlen(output, 4), &state);
		assert(len <= 4 && c <= 0x10ffff);
		assert(c == '\n' || (c >= ' ' && c < 0x7f) || c >= 0xa0);
		output += len;
	}
}

static bool take(const char **at, char c)
{
	return **at == c && ++*at;
}

static bool take_word(const char **at, const char *word)
{
	return !strncmp(*at, word, strlen(word)) && (*at += strlen(word));
}

static void skip_space(const char **at)
{
	while (take(at, ' ') || take(at, '\n'))
		;
}

static void skip_digits(const char **at)
{
	assert(isdigit(**at));
	while (isdigit(**at))
		++*at;
}

static void skip_number(const char **at)
{
	take(at, '-');
	if (!take(at, '0'))
		skip_digits(at);
	if (take(at, '.'))
		skip_digits(at);
	if (take(at, 'e')) {
		if (!take(at, '+'))
			take(at, '-');
		skip_digits(at);
	}
}

static void skip_string(const char **at)
{
	assert(take(at, '"'));
	for (; !take(at, '"'); ++*at) {
		/* Without a '<', it cannot end the element that it is in. */
		assert(**at && **at != '\n' && **at != '<');
		if (!take(at, '\\'))
			continue;

		assert(**at && strchr("\"\\/bfnrtu", **at));
		for (int i = 1; **at == 'u' && i <= 4; i++)
			assert(isxdigit((*at)[i]));
	}
}

static void skip_value(const char **at);

static void skip_members(const char **at, char close)
{
	skip_space(at);
	if (take(at, close))
		return;

	do {
		skip_space(at);
		if (close == '}') {
			skip_string(at);
			assert(take(at, ':'));
			skip_space(at);
		}
		skip_value(at);
		skip_space(at);
	} while (take(at, ','));
	assert(take(at, close));
}

static void skip_value(const char **at)
{
	if (take(at, '{'))
		skip_members(at, '}');
	else if (take(at, '['))
		skip_members(at, ']');
	else if (**at == '"')
		skip_string(at);
	else if (**at == '-' || isdigit(**at))
		skip_number(at);
	else
		assert(take_word(at, "null") || take_word(at, "true") || take_word(at, "false"));
}

void expect_json(const char *output)
{
	expect_text(output);
	skip_value(&output);
	assert(!strcmp(output, "\n"));
}

void expect_json_lines(const char *output)
{
	expect_text(output);
	while (*output) {
		const char *end = strchr(output, '\n');

		skip_value(&output);
		assert(output++ == end);
	}
}

/* The page around the report is a constant. */
void expect_html(const char *output)
{
	const char *tag = "type=\"application/json\">";
	char *report;

	output = strstr(output, tag);
	assert(output && take_word(&output, tag));
	report = strndup(output, strcspn(output, "<"));
	expect_json(report);
	output += strlen(report);
	assert(take_word(&output, "</script>"));
	free(report);
}

static void skip_field(const char **at)
{
	if (!take(at, '"')) {
		take(at, '-');
		while (isalnum(**at) || **at == '_')
			++*at;
		return;
	}

	/* A spreadsheet takes these for a formula. */
	assert(!strchr("=+-@", **at));
	do {
		for (; !take(at, '"'); ++*at)
			assert(**at && **at != '\n');
	} while (take(at, '"'));
}

void expect_csv(const char *output)
{
	int nr_columns = 0;

	expect_text(output);
	do {
		int nr = 0;

		do {
			skip_field(&output);
			nr++;
		} while (take(&output, ','));

		nr_columns = nr_columns ?: nr;
		assert(take(&output, '\n') && nr == nr_columns);
	} while (*output);
}
