// SPDX-License-Identifier: GPL-2.0
/*
 * A recording is a chain of sizes and offsets, which one byte more or less
 * breaks. So most mutations here change an aligned field and move nothing.
 */
#include <stdlib.h>
#include <string.h>
#include <linux/kernel.h>
#include "fuzzer.h"

#define WINDOW	24

size_t LLVMFuzzerMutate(u8 *data, size_t size, size_t max_size);
size_t LLVMFuzzerCustomMutator(u8 *data, size_t size, size_t max_size, unsigned int seed);

static unsigned int state;

static size_t below(size_t limit)
{
	return rand_r(&state) % limit;
}

static u8 *pick(u8 *data, size_t size, size_t width, size_t align)
{
	return data + round_down(below(size - width), align);
}

/* Near 0, near a power of two, near what it was, or the same as another field. */
static void change_field(u8 *data, size_t size)
{
	size_t width = 2 << below(3);
	u8 *field = pick(data, size, width, width);
	u64 value = 0;

	switch (below(4)) {
	case 0:
		value = below(5) - 2;
		break;
	case 1:
		value = (1ULL << below(8 * width)) - below(2);
		break;
	case 2:
		memcpy(&value, field, width);
		value += (below(17) - 8) << 3 * below(2);
		break;
	default:
		memcpy(&value, pick(data, size, width, width), width);
	}
	memcpy(field, &value, width);
}

/* Over what looks like a name, if there is one. */
static void change_name(u8 *data, size_t size)
{
	static const char * const words[] = {
		"\"", "\\", "\n", "\r", "\t", ",", "=", "-", "%s%n", "</script>", "<!--", "\033[2J",
		"\x7f", "\xc2\x9b", "\xc3", "\xe2\x80\xa8", "\xed\xa0\x80", "\xf0\x9f\x98\x80",
		"\xf4\x90\x80\x80", "[", "//anon", "[heap]", "[stack]", "[kernel.kallsyms]", ".ko",
	};
	const char *word = words[below(ARRAY_SIZE(words))];
	u8 *at;

	for (int tries = 0; tries < 50; tries++) {
		at = pick(data, size, WINDOW, 1);
		if (at[0] > ' ' && at[1] >= 'a' && at[1] <= 'z' && at[2] >= 'a' && at[2] <= 'z')
			break;
	}
	memcpy(at, word, strlen(word));
}

void mutate_blindly(u8 *data, size_t size, unsigned int seed)
{
	state = seed;
	for (int left = 1 + below(4); left; left--) {
		size_t kind = size > WINDOW ? below(4) : 0;
		u8 *byte = data + below(size);

		if (kind == 0)
			*byte = below(256);
		else if (kind == 1)
			change_name(data, size);
		else
			change_field(data, size);
	}
}

size_t LLVMFuzzerCustomMutator(u8 *data, size_t size, size_t max_size, unsigned int seed)
{
	bool is_recording = size > 2 * WINDOW &&
			    (!memcmp(data, "PERFILE2", 8) || !memcmp(data, "2ELIFREP", 8));
	size_t kind;

	state = seed;
	kind = below(16);
	if (!is_recording || kind < 2)
		return LLVMFuzzerMutate(data, size, max_size);

	if (kind < 3)
		data[size - 1] = below(256);
	else if (kind < 5)
		change_name(data, size);
	else if (kind < 10)
		LLVMFuzzerMutate(pick(data, size, WINDOW, 8), WINDOW, WINDOW);
	else
		change_field(data, size);
	return size;
}
