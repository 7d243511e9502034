// SPDX-License-Identifier: GPL-2.0
/* Machine code, through the decoders, mem_insn and the estimation of addresses. */
#include <elf.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <linux/kernel.h>
#include <linux/string.h>
#include "util/dso.h"
#include "util/dso-image.h"
#include "util/mem-estimate/site.h"
#include "util/mem-estimate/text.h"
#include "util/mem-insn.h"
#include "fuzzer.h"

/* Low, so that a jump table can point at the code. */
#define START		0x100
#define NR_FUNCTIONS	3
#define MAX_SITES	256

enum {
	MODE_MACHINE	= 7,	/* an index of machines[] */
	MODE_KERNEL	= 8,
	MODE_EXACT	= 16,
};

static const struct instruction_set {
	u16		e_machine;
	flow_decode_fn	decode;
	u8		step;
	bool		big_endian;
} machines[] = {
	{ EM_X86_64, flow_decode_x86, 1, false },
	{ EM_386, flow_decode_x86, 1, false },
	{ EM_AARCH64, flow_decode_arm64, 4, false },
	{ EM_PPC64, flow_decode_powerpc, 4, false },
	{ EM_PPC64, flow_decode_powerpc, 4, true },
};

static bool is_reg(int reg)
{
	return reg >= FLOW_REG_NONE && reg <= FLOW_REG_ANY;
}

/* The users of a decoder index arrays with these. */
static void expect_in_range(const struct flow_insn *insn, size_t size)
{
	assert(insn->len && insn->len <= size && insn->condition < 16 && is_reg(insn->via));
	for (const struct flow_op *op = insn->ops; op < insn->ops + insn->nr_ops; op++) {
		assert(is_reg(op->reg) && is_reg(op->expr.base) && is_reg(op->expr.index));
		assert(op->kind == FLOW_OP_STORE || op->reg < FLOW_NR_REGS);
	}
}

static void decode_all(const struct instruction_set *set, const u8 *bytes, size_t size, u8 mode)
{
	struct flow_isa isa = { set->e_machine != EM_386, set->big_endian, mode & MODE_KERNEL };

	for (size_t at = 0; at < size; at += set->step) {
		struct dso_code code = { bytes + at, size - at, set->e_machine, set->big_endian };
		struct flow_insn insn;
		struct mem_insn does;

		flow_insn__init(&insn, START + at);
		if (set->decode(&isa, code.bytes, code.size, &insn))
			expect_in_range(&insn, code.size);
		mem_insn__decode(&does, &code);
	}
}

static void estimate_all(const struct text *text, u8 mode)
{
	struct estimate_regs regs = { .flags = mode * 0x101 };
	int nr = 0;

	for (int i = 0; i < FLOW_NR_GPRS; i++)
		regs.gpr[i] = START + i * mode;

	flow_array__for_each(&text->functions, function) {
		for (u64 at = 0; at < function->size && nr++ < MAX_SITES;
		     at += text->arch->insn_align) {
			struct site site;

			site__init(&site, text, function->addr + at, mode & MODE_EXACT);
			site__estimate(&site, text->arch, &regs);
		}
	}
}

static struct text *text_of_code(const struct estimate_arch *arch, u8 *code, size_t size, u8 mode)
{
	struct text_segment segment = { START, size, 0, memdup(code, size), true };
	struct text *text = text__new(arch, mode & MODE_KERNEL);
	size_t share = round_up(size / NR_FUNCTIONS + 1, 4);

	assert(flow_array__push(&text->segments, segment));
	for (size_t at = 0; at < size; at += share) {
		struct text_function function = { START + at, min(share, size - at), NULL };

		assert(flow_array__push(&text->functions, function));
	}
	text__finish(text);
	return text;
}

static struct text *text_of_elf(const struct estimate_arch *arch, const u8 *elf, size_t size)
{
	const char *path = as_file(elf, size);
	struct dso_id id = dso_id_empty;
	struct text *text;
	struct dso *dso;
	struct stat st;

	assert(!stat(path, &st));
	id.ino = st.st_ino;
	dso = dso__new_id(path, &id);
	text = text__read_dso(arch, dso, /*pid=*/-1);
	dso__put(dso);
	return text;
}

void fuzz_insn(const u8 *data, size_t size, u8 mode)
{
	const struct instruction_set *set = &machines[(mode & MODE_MACHINE) % ARRAY_SIZE(machines)];
	const struct estimate_arch *arch = estimate_arch__find(set->e_machine);
	bool is_elf = size > SELFMAG && !memcmp(data, ELFMAG, SELFMAG);
	/* With nothing after it, so that to read one byte too many is noticed. */
	u8 *code = memdup(data, size);
	struct text *text = NULL;

	if (!is_elf)
		decode_all(set, code, size, mode);
	if (arch)
		text = is_elf ? text_of_elf(arch, data, size) : text_of_code(arch, code, size, mode);
	if (text)
		estimate_all(text, mode);
	text__delete(text);
	free(code);
}
