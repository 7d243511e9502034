// SPDX-License-Identifier: GPL-2.0
#include "printable.h"

/* Not mbrtowc(): the answer must not depend on the locale. */
int printable_len(const char *str)
{
	static const unsigned int smallest[] = { [2] = 0xa0, [3] = 0x800, [4] = 0x10000 };
	const unsigned char *bytes = (const unsigned char *)str;
	unsigned int code = bytes[0];
	int len;

	if (code < 0x80)
		return code >= ' ' && code != 0x7f;
	if (code < 0xc0 || code >= 0xf8)
		return 0;

	len = code < 0xe0 ? 2 : code < 0xf0 ? 3 : 4;
	code &= 0x7f >> len;
	for (int i = 1; i < len; i++) {
		if ((bytes[i] & 0xc0) != 0x80)
			return 0;
		code = code << 6 | (bytes[i] & 0x3f);
	}

	if (code < smallest[len] || code > 0x10ffff || (code >= 0xd800 && code <= 0xdfff))
		return 0;
	return len;
}

int fput_printable(FILE *fp, const char *str, int limit)
{
	int printed;

	for (printed = 0; *str && printed < limit; printed++) {
		int len = printable_len(str);

		if (!len) {
			putc_unlocked('?', fp);
			str++;
		}
		while (len--)
			putc_unlocked(*str++, fp);
	}
	return printed;
}

char *make_printable(char *str)
{
	for (char *pos = str; *pos; pos += printable_len(pos)) {
		if (!printable_len(pos))
			*pos = '?';
	}
	return str;
}
