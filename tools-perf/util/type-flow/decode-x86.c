// SPDX-License-Identifier: GPL-2.0
/* The integer instructions of x86, in 32-bit and 64-bit mode, with APX. */
#include <linux/bitops.h>
#include <linux/kernel.h>

#include "x86-operands.h"

/* In the order of their opcodes */
enum alu_op { ALU_ADD, ALU_OR, ALU_ADC, ALU_SBB, ALU_AND, ALU_SUB, ALU_XOR, ALU_CMP };

#define UNKNOWN		flow_offset(FLOW_REG_ANY, 0)
#define GPR(x, name)	x86_operands__gpr(x, X86_##name)

static int word_size(const struct x86_operands *x)
{
	return x->isa->is_64bit ? 8 : 4;
}

/* Most opcodes come in pairs, of which the even one works on bytes. */
static void size_by_opcode(struct x86_operands *x)
{
	if (!(x->opcode & 1))
		x->size = 1;
}

/* The register that is written: without REX, 4 to 7 are the second bytes of 0 to 3. */
static int written(const struct x86_operands *x, int reg)
{
	for (int high = X86_SP; x->size == 1 && !x->has_rex && high <= X86_DI; high++) {
		if (reg == x86_operands__gpr(x, high))
			return x86_operands__gpr(x, high - X86_SP);
	}
	return reg;
}

static void set(struct x86_operands *x, int reg, struct flow_expr value)
{
	if (x->size < 4)
		flow_insn__clobber(x->out, written(x, reg));
	else
		flow_insn__add(x->out, FLOW_OP_SET, reg, value, x->size);
}

static void clobber(struct x86_operands *x, u32 numbers)
{
	for (; numbers; numbers &= numbers - 1)
		flow_insn__clobber(x->out, x86_operands__gpr(x, __builtin_ctz(numbers)));
}

/* Returns the register that holds the r/m operand. */
static int read_rm(struct x86_operands *x)
{
	if (!x->has_mem)
		return x->rm;

	x86_operands__access(x, FLOW_OP_LOAD, FLOW_REG_TMP, x->size);
	return FLOW_REG_TMP;
}

static void write_rm(struct x86_operands *x, struct flow_expr value)
{
	bool is_copy = value.base != FLOW_REG_NONE && value.index == FLOW_REG_NONE && !value.disp;

	if (!x->has_mem) {
		set(x, x->rm, value);
		return;
	}
	if (!is_copy)
		flow_insn__add(x->out, FLOW_OP_SET, FLOW_REG_TMP, value, x->size);
	x86_operands__access(x, FLOW_OP_STORE, is_copy ? value.base : FLOW_REG_TMP, x->size);
}

/* APX can send the result to a third register, and leave both sources alone. */
static bool has_new_destination(const struct x86_operands *x)
{
	return x->map == X86_MAP_APX && x->broadcast;
}

static void result_to_reg(struct x86_operands *x, struct flow_expr value)
{
	set(x, has_new_destination(x) ? x->vvvv : x->reg, value);
}

static void result_to_rm(struct x86_operands *x, struct flow_expr value)
{
	if (has_new_destination(x))
		set(x, x->vvvv, value);
	else
		write_rm(x, value);
}

/* The second operand is @src, or the immediate if that is FLOW_REG_NONE. */
static struct flow_expr alu_result(struct x86_operands *x, enum alu_op op, int dst, int src)
{
	static const char * const names[] = {
		"add", "or", "adc", "sbb", "and", "sub", "xor", "cmp",
	};
	s64 imm = src == FLOW_REG_NONE ? x->imm : 0;

	x->out->fusable = names[op];
	if (op == ALU_ADD)
		return flow_sum(dst, src, 1, imm);
	if (op == ALU_SUB)
		return flow_sum(dst, src, -1, -imm);
	if (op == ALU_XOR && dst == src)
		return flow_offset(FLOW_REG_NONE, 0);
	if (op == ALU_AND && (imm & 0xffff))
		return flow_scaled(FLOW_REG_ANY, imm & -imm);
	return UNKNOWN;
}

static void decode_alu(struct x86_operands *x)
{
	enum alu_op op = x->opcode >= 0x80 ? x->digit : x->opcode >> 3;
	bool to_reg = x->opcode < 0x80 && (x->opcode & 6);
	struct flow_expr result;

	size_by_opcode(x);
	if (x->opcode >= 0x80) {
		result = alu_result(x, op, read_rm(x), FLOW_REG_NONE);
	} else if (x->opcode & 4) {
		x->reg = GPR(x, AX);
		result = alu_result(x, op, x->reg, FLOW_REG_NONE);
	} else if (to_reg) {
		result = alu_result(x, op, x->reg, read_rm(x));
	} else {
		result = alu_result(x, op, read_rm(x), x->reg);
	}

	if (op == ALU_CMP)
		return;
	if (to_reg)
		result_to_reg(x, result);
	else
		result_to_rm(x, result);
}

static void decode_shift(struct x86_operands *x)
{
	int count = x->opcode >= 0xd0 ? 1 : x->imm & 63;
	bool is_scaling = x->digit == 4 && x->opcode < 0xd2 && count < 31;
	int src;

	size_by_opcode(x);
	src = read_rm(x);
	result_to_rm(x, is_scaling ? flow_scaled(src, 1 << count) : UNKNOWN);
}

static void stack_access(struct x86_operands *x, enum flow_op_kind kind, int reg, int disp)
{
	flow_insn__add(x->out, kind, reg, flow_offset(GPR(x, SP), disp),
		       word_size(x))->implicit = true;
}

static void move_sp(struct x86_operands *x, int from, int words)
{
	flow_insn__add(x->out, FLOW_OP_SET, GPR(x, SP), flow_offset(from, words * word_size(x)),
		       word_size(x));
}

static void push(struct x86_operands *x, int reg)
{
	stack_access(x, FLOW_OP_STORE, reg, -word_size(x));
	move_sp(x, GPR(x, SP), -1);
}

static void pop(struct x86_operands *x, int reg)
{
	stack_access(x, FLOW_OP_LOAD, reg, 0);
	if (reg != GPR(x, SP))
		move_sp(x, GPR(x, SP), 1);
}

static void branch(struct x86_operands *x, enum flow_branch kind, int via)
{
	struct flow_insn *out = x->out;

	out->branch = kind;
	out->via = via;
	if (via == FLOW_REG_NONE)
		out->target = out->addr + out->len + x->imm;

	if (kind == FLOW_BRANCH_CALL)
		stack_access(x, FLOW_OP_STORE, FLOW_REG_ANY, -word_size(x));
	else if (kind == FLOW_BRANCH_RETURN)
		stack_access(x, FLOW_OP_LOAD, FLOW_REG_NONE, 0);
}

static void jump_if(struct x86_operands *x)
{
	branch(x, FLOW_BRANCH_JUMP, FLOW_REG_NONE);
	x->out->conditional = true;
	/* loop and jrcxz, at 0xe0, look at a register. */
	x->out->tests_flags = x->opcode < 0xe0;
	x->out->condition = x->opcode & 15;
}

static void decode_call(struct x86_operands *x)
{
	/* 32-bit code calls the next instruction to learn its own address. */
	if (!x->imm && !x->isa->is_64bit)
		push(x, FLOW_REG_ANY);
	else
		branch(x, FLOW_BRANCH_CALL, FLOW_REG_NONE);
}

static void exchange(struct x86_operands *x, struct flow_expr new_rm)
{
	if (x->has_mem)
		read_rm(x);
	else
		flow_insn__add(x->out, FLOW_OP_SET, FLOW_REG_TMP, flow_offset(x->rm, 0), x->size);
	write_rm(x, new_rm);
	set(x, x->reg, flow_offset(FLOW_REG_TMP, 0));
}

static void decode_string(struct x86_operands *x)
{
	u8 pair = x->opcode & ~1;
	bool reads_si = pair == 0xa4 || pair == 0xa6 || pair == 0xac;	/* movs, cmps, lods */
	bool writes_di = pair == 0xa4 || pair == 0xaa;			/* movs, stos */
	bool repeats = x->prefix >= X86_PFX_F3;
	int size;

	size_by_opcode(x);
	size = repeats ? 0 : x->size;
	x->out->repeats = repeats;
	x->out->inexact |= x->thread || x->per_cpu;
	if (pair != 0xac) {
		flow_insn__add(x->out, writes_di ? FLOW_OP_STORE : FLOW_OP_LOAD,
			       writes_di ? FLOW_REG_ANY : FLOW_REG_NONE,
			       flow_offset(GPR(x, DI), 0), size);
	}
	if (reads_si)
		flow_insn__add(x->out, FLOW_OP_LOAD, FLOW_REG_NONE,
			       flow_offset(GPR(x, SI), 0), size);

	clobber(x, (pair == 0xac ? BIT(X86_AX) : BIT(X86_DI)) |
		   (reads_si ? BIT(X86_SI) : 0) | (repeats ? BIT(X86_CX) : 0));
}

static void decode_mov(struct x86_operands *x, bool to_reg)
{
	size_by_opcode(x);
	if (to_reg)
		set(x, x->reg, flow_offset(read_rm(x), 0));
	else
		write_rm(x, flow_offset(x->reg, 0));
}

/* movzx, movsx and movsxd */
static void decode_extension(struct x86_operands *x, int from_size)
{
	int src;

	x->size = from_size;
	src = read_rm(x);
	x->size = 4;
	set(x, x->reg, from_size == 4 ? flow_offset(src, 0) : UNKNOWN);
}

static void decode_group_3(struct x86_operands *x)
{
	int src;

	size_by_opcode(x);
	src = read_rm(x);
	if (x->digit <= 1)
		x->out->fusable = "test";
	else if (x->digit <= 3)		/* not, neg */
		result_to_rm(x, flow_sum(FLOW_REG_NONE, src, -1, x->digit == 2 ? -1 : 0));
	else				/* mul, div */
		clobber(x, BIT(X86_AX) | (x->size > 1 ? BIT(X86_DX) : 0));
}

static void increment(struct x86_operands *x, bool down)
{
	x->out->fusable = down ? "dec" : "inc";
	result_to_rm(x, flow_offset(read_rm(x), down ? -1 : 1));
}

static void decode_group_5(struct x86_operands *x)
{
	if (x->digit <= 1) {
		size_by_opcode(x);
		increment(x, x->digit);
		return;
	}

	x->size = word_size(x);
	if (x->digit <= 3) {
		branch(x, FLOW_BRANCH_CALL, read_rm(x));
	} else if (x->digit <= 5) {
		branch(x, FLOW_BRANCH_JUMP, read_rm(x));
	} else {
		if (has_new_destination(x) && !x->has_mem)	/* push2 */
			push(x, x->vvvv);
		push(x, read_rm(x));
	}
}

static void decode_pop_rm(struct x86_operands *x)
{
	x->size = word_size(x);
	if (has_new_destination(x) && !x->has_mem)	/* pop2 */
		pop(x, x->vvvv);
	pop(x, x->has_mem ? FLOW_REG_NONE : x->rm);
	x86_operands__access(x, FLOW_OP_STORE, FLOW_REG_ANY, x->size);
}

static void decode_base_map(struct x86_operands *x)
{
	if (x->opcode < 0x40 && (x->opcode & 7) < 6) {
		decode_alu(x);
		return;
	}

	switch (x->opcode) {
	case 0x40 ... 0x4f:
		increment(x, x->opcode & 8);
		break;
	case 0x50 ... 0x57:
		push(x, x->rm);
		break;
	case 0x58 ... 0x5f:
		pop(x, x->rm);
		break;
	case 0x63:
		decode_extension(x, 4);
		break;
	case 0x68: case 0x6a: case 0x9c:	/* push imm, pushf */
		push(x, FLOW_REG_ANY);
		break;
	case 0x9d:				/* popf */
		pop(x, FLOW_REG_NONE);
		break;
	case 0x69: case 0x6b:			/* imul */
		set(x, x->reg, flow_scaled(read_rm(x), x->imm));
		break;
	case 0xe0 ... 0xe2:			/* loop */
		clobber(x, BIT(X86_CX));
		jump_if(x);
		break;
	case 0x70 ... 0x7f: case 0xe3:
		jump_if(x);
		break;
	case 0x80 ... 0x83:
		decode_alu(x);
		break;
	case 0x84 ... 0x85: case 0xa8 ... 0xa9:
		size_by_opcode(x);
		read_rm(x);
		x->out->fusable = "test";
		break;
	case 0x86 ... 0x87:
		x->out->atomic = x->has_mem;
		size_by_opcode(x);
		exchange(x, flow_offset(x->reg, 0));
		break;
	case 0x88 ... 0x8b:
		decode_mov(x, x->opcode & 2);
		break;
	case 0x8c:				/* mov from a segment register */
		x->size = 2;
		write_rm(x, UNKNOWN);
		break;
	case 0x8d:				/* lea */
		set(x, x->reg, x->has_mem ? x->mem : UNKNOWN);
		break;
	case 0x8e:				/* mov to a segment register */
		x->size = 2;
		read_rm(x);
		break;
	case 0x8f:
		decode_pop_rm(x);
		break;
	case 0x90 ... 0x97:
		x->reg = GPR(x, AX);
		if (x->rm != x->reg)
			exchange(x, flow_offset(x->reg, 0));
		break;
	case 0x98:				/* cltq, cwtl */
		x->reg = x->rm = GPR(x, AX);
		decode_extension(x, x->size / 2);
		break;
	case 0x99:				/* cqto */
		clobber(x, BIT(X86_DX));
		break;
	case 0x9f: case 0xd7: case 0xe4 ... 0xe5: case 0xec ... 0xed:	/* lahf, xlat, in */
		clobber(x, BIT(X86_AX));
		break;
	case 0xa0 ... 0xa3:			/* mov with an absolute address */
		x->has_mem = true;
		x->mem = flow_offset(FLOW_REG_NONE, x->imm);
		x->reg = GPR(x, AX);
		decode_mov(x, !(x->opcode & 2));
		break;
	case 0xa4 ... 0xa7: case 0xaa ... 0xaf:
		decode_string(x);
		break;
	case 0xb0 ... 0xbf:
		if (x->opcode < 0xb8)
			x->size = 1;
		set(x, x->rm, flow_offset(FLOW_REG_NONE, x->imm));
		break;
	case 0xc0 ... 0xc1: case 0xd0 ... 0xd3:
		decode_shift(x);
		break;
	case 0xc2 ... 0xc3: case 0xca ... 0xcb: case 0xcf:
		branch(x, FLOW_BRANCH_RETURN, FLOW_REG_ANY);
		break;
	case 0xc6 ... 0xc7:
		size_by_opcode(x);
		if (x->digit)			/* xbegin, xabort */
			clobber(x, BIT(X86_AX));
		else
			write_rm(x, flow_offset(FLOW_REG_NONE, x->imm));
		break;
	case 0xc9:				/* leave */
		move_sp(x, GPR(x, BP), 0);
		pop(x, GPR(x, BP));
		break;
	case 0xcc:				/* int3 */
		x->out->branch = FLOW_BRANCH_TRAP;
		break;
	case 0xd8 ... 0xdf:
		x86_decode_x87(x);
		break;
	case 0xe8:
		decode_call(x);
		break;
	case 0xe9: case 0xeb:
		branch(x, FLOW_BRANCH_JUMP, FLOW_REG_NONE);
		break;
	case 0xf6 ... 0xf7:
		decode_group_3(x);
		break;
	case 0xfe ... 0xff:
		decode_group_5(x);
		break;
	case 0x9b: case 0x9e:				/* fwait, sahf */
	case 0xe6 ... 0xe7: case 0xee ... 0xef:		/* out */
	case 0xf4 ... 0xf5: case 0xf8 ... 0xfd:		/* hlt, flags */
		break;
	default:
		x->out->clobbers = ~0U;
	}
}

static void decode_cmov(struct x86_operands *x)
{
	int dst = has_new_destination(x) ? x->vvvv : x->reg;
	int src = read_rm(x);

	flow_insn__add(x->out, FLOW_OP_SELECT, dst, flow_sum(x->reg, src, 1, 0), x->size);
}

static void decode_cmpxchg(struct x86_operands *x)
{
	int old;

	size_by_opcode(x);
	old = read_rm(x);
	/* Whether it succeeds or not, the accumulator has the old value. */
	if (x->has_mem) {
		write_rm(x, flow_offset(x->reg, 0));
		set(x, GPR(x, AX), flow_offset(old, 0));
	} else {
		write_rm(x, UNKNOWN);
		clobber(x, BIT(X86_AX));
	}
}

static void decode_bit_test(struct x86_operands *x)
{
	bool writes = x->opcode == 0xba ? x->digit != 4 : x->opcode != 0xa3;

	/* A bit number in a register can reach any word of a bitmap. */
	x->out->inexact |= x->opcode != 0xba;
	read_rm(x);
	if (writes)
		write_rm(x, UNKNOWN);
}

static void decode_0f_map(struct x86_operands *x)
{
	switch (x->opcode) {
	case 0x05:				/* syscall */
		clobber(x, BIT(X86_AX) | BIT(X86_CX) | (x->isa->is_64bit ? BIT(X86_R11) : 0));
		break;
	case 0x0b:
		/* ud2: the kernel goes on after a warning. */
		if (!x->isa->kernel)
			x->out->branch = FLOW_BRANCH_TRAP;
		break;
	case 0x0d: case 0x18:			/* prefetch */
		x->out->prefetch = true;
		x86_operands__access(x, FLOW_OP_LOAD, FLOW_REG_NONE, 0);
		break;
	case 0x1e:				/* endbr, rdssp */
		if (x->prefix == X86_PFX_F3 && x->digit == 1)
			write_rm(x, UNKNOWN);
		break;
	case 0x06: case 0x08 ... 0x09: case 0x22 ... 0x23: case 0x30:	/* system */
	case 0x19 ... 0x1d: case 0x1f: case 0xb9: case 0xff:		/* nop, ud1, ud0 */
		break;
	case 0x10 ... 0x17: case 0x28 ... 0x2f: case 0x50 ... 0x77: case 0x7c ... 0x7f:
	case 0xc2: case 0xc4 ... 0xc6: case 0xd0 ... 0xfe:
		x86_decode_vector(x);
		break;
	case 0x00: case 0x20 ... 0x21: case 0x78:	/* sldt, mov from cr and dr, vmread */
	case 0xc8 ... 0xcf:				/* bswap */
		write_rm(x, UNKNOWN);
		break;
	case 0x31 ... 0x33:			/* rdtsc, rdmsr, rdpmc */
		clobber(x, BIT(X86_AX) | BIT(X86_DX));
		break;
	case 0x01: case 0xa2:			/* rdtscp, xgetbv and many more; cpuid */
		x86_operands__access(x, FLOW_OP_STORE, FLOW_REG_ANY, 0);
		clobber(x, GENMASK(X86_BX, X86_AX));
		if (x->opcode == 0x01 && x->digit == 4)	/* smsw */
			flow_insn__clobber(x->out, x->rm);
		break;
	case 0x40 ... 0x4f:
		decode_cmov(x);
		break;
	case 0x80 ... 0x8f:
		jump_if(x);
		break;
	case 0x90 ... 0x9f:			/* setcc */
		x->size = 1;
		write_rm(x, UNKNOWN);
		break;
	case 0xa3: case 0xab: case 0xb3: case 0xba ... 0xbb:
		decode_bit_test(x);
		break;
	case 0xa4 ... 0xa5: case 0xac ... 0xad:	/* shld, shrd */
		read_rm(x);
		write_rm(x, UNKNOWN);
		break;
	case 0xae:				/* fences, xsave, clflush, rdfsbase */
		x->out->inexact = true;
		x86_operands__access(x, FLOW_OP_STORE, FLOW_REG_ANY, 0);
		if (!x->has_mem && x->prefix == X86_PFX_F3 && x->digit <= 1)
			write_rm(x, UNKNOWN);
		break;
	case 0x02 ... 0x03: case 0xaf: case 0xb8: case 0xbc ... 0xbd:	/* imul, bit counts */
		read_rm(x);
		set(x, x->reg, UNKNOWN);
		break;
	case 0xb0 ... 0xb1:
		decode_cmpxchg(x);
		break;
	case 0xb6 ... 0xb7: case 0xbe ... 0xbf:
		decode_extension(x, 1 + (x->opcode & 1));
		break;
	case 0xc0 ... 0xc1:			/* xadd */
		size_by_opcode(x);
		exchange(x, UNKNOWN);
		break;
	case 0xc3:				/* movnti */
		write_rm(x, flow_offset(x->reg, 0));
		break;
	case 0xc7:				/* cmpxchg16b, rdrand, rdpid */
		if (x->digit == 1) {
			x->size *= 2;
			read_rm(x);
			clobber(x, BIT(X86_AX) | BIT(X86_DX));
		}
		write_rm(x, UNKNOWN);
		break;
	default:
		x->out->clobbers = ~0U;
	}
}

/* An instruction that may write any of its operands */
static void decode_opaque(struct x86_operands *x)
{
	read_rm(x);
	if (has_new_destination(x)) {
		flow_insn__clobber(x->out, x->vvvv);
		return;
	}
	write_rm(x, UNKNOWN);
	flow_insn__clobber(x->out, x->reg);
}

/* movbe, crc32, adcx, adox, movdiri and atomics without a result */
static void decode_0f38_map(struct x86_operands *x)
{
	if (x->opcode > 0xf6 || (x->opcode == 0xf1 && x->prefix != X86_PFX_F2)) {
		write_rm(x, UNKNOWN);
		return;
	}
	x86_operands__access(x, FLOW_OP_LOAD, FLOW_REG_NONE, 0);
	flow_insn__clobber(x->out, x->reg);
}

/* EVEX map 4 repeats integer instructions, most of them under their old opcodes. */
static void decode_apx_map(struct x86_operands *x)
{
	u8 op = x->opcode;

	if ((op < 0x40 && (op & 7) < 4) || op == 0x69 || op == 0x6b || (op >= 0x80 && op <= 0x85) ||
	    op == 0x8f || (op >= 0xc0 && op <= 0xd3) || op == 0xf6 || op == 0xf7 || op >= 0xfe) {
		decode_base_map(x);
	} else if ((op & 0xf0) == 0x40 && x->prefix == X86_PFX_F2) {	/* setcc */
		x->size = 1;
		write_rm(x, UNKNOWN);
	} else if ((op & 0xf0) == 0x40 && has_new_destination(x)) {
		decode_cmov(x);
	} else {
		decode_opaque(x);
	}
}

bool flow_decode_x86(const struct flow_isa *isa, const u8 *code, size_t size,
		     struct flow_insn *insn)
{
	struct x86_operands x = { .isa = isa, .out = insn };

	if (!x86_operands__parse(&x, code, size))
		return false;

	if (x.map == X86_MAP_APX)
		decode_apx_map(&x);
	else if (x.has_vex)
		x86_decode_vector(&x);
	else if (x.map == X86_MAP_BASE)
		decode_base_map(&x);
	else if (x.map == X86_MAP_0F)
		decode_0f_map(&x);
	else if (x.map == X86_MAP_0F38 && x.opcode >= 0xf0)
		decode_0f38_map(&x);
	else
		x86_decode_vector(&x);
	return true;
}
