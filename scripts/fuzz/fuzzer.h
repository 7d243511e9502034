/* SPDX-License-Identifier: GPL-2.0 */
#ifndef FUZZER_H
#define FUZZER_H

#include <assert.h>
#include <stdio.h>
#include <linux/types.h>
#include "util/tool.h"

/* The targets. @mode is the last byte of the input, and @data the rest. */
void fuzz_c2c(const u8 *data, size_t size, u8 mode);
void fuzz_insn(const u8 *data, size_t size, u8 mode);
void fuzz_spe(const u8 *data, size_t size, u8 mode);
void fuzz_writers(const u8 *data, size_t size, u8 mode);

/* The same @seed makes the same changes. */
void mutate_blindly(u8 *data, size_t size, unsigned int seed);

/* The path of a file that holds @data until the next call. */
const char *as_file(const u8 *data, size_t size);

/* Makes @tool stop at AUX traces that the fuzzer is not after. */
void accept_only_small_spe(struct perf_tool *tool);

/* Each of these aborts unless the string is what the name says. */
typedef void (*oracle_fn)(const char *output);
void expect_text(const char *output);
void expect_json(const char *output);
void expect_json_lines(const char *output);
void expect_html(const char *output);
void expect_csv(const char *output);

/* A stream in memory, one at a time. @oracle is NULL if the writer has failed. */
FILE *open_output(void);
void close_output(FILE *fp, oracle_fn oracle);

#endif /* FUZZER_H */
