/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Find the type that each instruction of a binary accesses.
 *
 *   decode -> cfg -> build (execute, with vars) -> infer -> resolve
 *
 * A function is analysed once, when an instruction in it is first asked for.
 */
#ifndef __PERF_TYPE_FLOW_H
#define __PERF_TYPE_FLOW_H

#include "program.h"

enum flow_target {
	FLOW_TARGET_NONE,	/* the instruction accesses no memory */
	FLOW_TARGET_NO_DEBUG,	/* DWARF does not describe the function */
	FLOW_TARGET_UNKNOWN,
	FLOW_TARGET_MISFIT,	/* the pointer has a type, which the access does not fit */
	FLOW_TARGET_TYPED,
	/* The rest is data that no variable of the program describes. */
	FLOW_TARGET_STACK,	/* a return address or a saved register */
	FLOW_TARGET_CANARY,
	FLOW_TARGET_LINKAGE,
	FLOW_TARGET_READ_ONLY,
};

/**
 * struct flow_access - What an instruction accesses
 * @addr: address of the instruction
 * @place: the type and the offset in it, for FLOW_TARGET_TYPED
 * @fused: if set, this is a conditional jump, and the rest describes the
 *	   instruction before it, which has this mnemonic
 * @len: length of the instruction
 * @target: enum flow_target
 * @size: bytes accessed, 0 if that is not known
 * @load: it reads
 * @store: it writes
 */
struct flow_access {
	u64 addr;
	struct flow_place place;
	const char *fused;
	u8 len;
	u8 target;
	u8 size;
	bool load;
	bool store;
};

struct type_flow {
	struct flow_program program;
	struct hashmap functions;	/* a function's DIE -> its accesses */
};

/*
 * @fd is the binary.  @di is its debug information, or NULL.  Call
 * type_flow__exit() even if this fails.
 */
int type_flow__init(struct type_flow *flow, int fd, struct debuginfo *di, bool kernel);
void type_flow__exit(struct type_flow *flow);

/* @addr is an address in the ELF file.  Returns 0 or a negative errno. */
int type_flow__access(struct type_flow *flow, u64 addr, struct flow_access *access);

#endif /* __PERF_TYPE_FLOW_H */
