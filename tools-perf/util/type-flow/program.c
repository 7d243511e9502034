// SPDX-License-Identifier: GPL-2.0
#include <dwarf.h>
#include <errno.h>
#include <linux/string.h>

#include "../debuginfo.h"
#include "hash.h"
#include "location.h"
#include "program.h"

static int add_external(struct flow_program *program, Dwarf_Die *die)
{
	const char *name;
	Dwarf_Die *copy;

	if (!dwarf_hasattr(die, DW_AT_external))
		return 0;

	name = die_get_linkage_name(die) ?: dwarf_diename(die);
	if (!name)
		return 0;

	/* gcc declares its built-in functions without their types. */
	if (hashmap__find(&program->externals, name, &copy)) {
		if (!dwarf_hasattr(copy, DW_AT_type) && dwarf_hasattr(die, DW_AT_type))
			*copy = *die;
		return 0;
	}

	copy = memdup(die, sizeof(*die));
	if (!copy || hashmap__add(&program->externals, name, copy)) {
		free(copy);
		return -ENOMEM;
	}
	return 0;
}

static int add_function(struct flow_program *program, Dwarf_Die *die)
{
	struct flow_code_range range = { .die = *die };
	Dwarf_Addr base, start, end;
	ptrdiff_t next = 0;

	while ((next = dwarf_ranges(die, next, &base, &start, &end)) > 0) {
		const struct flow_section *section = flow_image__section(&program->image, start);

		/* What the linker has discarded keeps a range, at a dummy address. */
		if (!section || !section->code || start >= end)
			continue;

		range.addr = start;
		range.end = end;
		if (!flow_array__push(&program->functions, range))
			return -ENOMEM;
	}
	return 0;
}

static int add_variable(struct flow_program *program, Dwarf_Die *die)
{
	struct flow_location pieces[FLOW_MAX_PIECES];
	Dwarf_Attribute attr;
	Dwarf_Block block;
	Dwarf_Op *ops;
	size_t nr_ops;
	int nr;

	if (!dwarf_attr(die, DW_AT_location, &attr))
		return add_external(program, die);

	/* Leave the many local variables unparsed: libdw would keep each expression. */
	if (dwarf_formblock(&attr, &block) || !block.length ||
	    (block.data[0] >= DW_OP_reg0 && block.data[0] <= DW_OP_bregx) ||
	    dwarf_getlocation(&attr, &ops, &nr_ops))
		return 0;

	nr = flow_location__parse(&attr, ops, nr_ops, pieces);
	for (struct flow_location *loc = pieces; loc < pieces + nr; loc++) {
		struct flow_global global = {
			loc->offset, loc->piece_offset, loc->piece_size, *die
		};

		if (!loc->in_memory || loc->deref)
			continue;
		if (loc->base == FLOW_AT_TLS && !flow_array__push(&program->tls, global))
			return -ENOMEM;
		if (loc->base == FLOW_AT_ADDRESS &&
		    flow_image__section(&program->image, global.addr) &&
		    !flow_array__push(&program->globals, global))
			return -ENOMEM;
	}
	return 0;
}

/* In C, the members of a struct hold nothing that belongs in the index. */
static int index_children(struct flow_program *program, Dwarf_Die *parent, bool is_c)
{
	bool in_class = dwarf_hasattr(parent, DW_AT_byte_size);
	Dwarf_Die die;
	int err = 0;

	flow_die__for_each_child(parent, &die) {
		switch (dwarf_tag(&die)) {
		case DW_TAG_subprogram:
			if (dwarf_hasattr(&die, DW_AT_declaration))
				err = add_external(program, &die);
			else
				err = add_function(program, &die) ?:
				      index_children(program, &die, is_c);
			break;
		case DW_TAG_variable:
			err = add_variable(program, &die);
			break;
		case DW_TAG_structure_type:
		case DW_TAG_class_type:
		case DW_TAG_union_type:
			err = flow_types__define(&program->types, &die, in_class);
			if (!err && !is_c)
				err = index_children(program, &die, is_c);
			break;
		case DW_TAG_base_type:
			program->has_types = true;
			break;
		case DW_TAG_namespace:
		case DW_TAG_module:
		case DW_TAG_lexical_block:
			err = index_children(program, &die, is_c);
			break;
		default:
			break;
		}
		if (err)
			break;
	}
	return err;
}

static int index_units(struct flow_program *program, Dwarf *dwarf)
{
	Dwarf_Die unit, split;
	Dwarf_CU *cu = NULL;
	int err = 0;
	u8 kind;

	while (!err && dwarf && !dwarf_get_units(dwarf, cu, &cu, NULL, &kind, &unit, &split)) {
		Dwarf_Die *top = kind == DW_UT_skeleton && split.addr ? &split : &unit;
		int lang = dwarf_srclang(top);

		err = index_children(program, top, lang == DW_LANG_C89 || lang == DW_LANG_C ||
						   lang == DW_LANG_C99 || lang == DW_LANG_C11);
	}
	return err;
}

int flow_program__init(struct flow_program *program, int fd, struct debuginfo *di, bool kernel)
{
	int err;

	memset(program, 0, sizeof(*program));
	program->di = di;
	hashmap__init(&program->externals, flow_hash_string, flow_equal_string, NULL);
	hashmap__init(&program->callees, flow_hash_pointer, flow_equal_pointer, NULL);

	err = flow_image__init(&program->image, fd, di, kernel);
	flow_types__init(&program->types, program->image.word_size);
	if (err || !di)
		return err;

	/* dwz moves what several files have in common to one more. */
	err = index_units(program, di->dbg) ?: index_units(program, dwarf_getalt(di->dbg));
	flow_array__sort(&program->functions);
	flow_array__sort(&program->globals);
	flow_array__sort(&program->tls);
	return err;
}

void flow_program__exit(struct flow_program *program)
{
	flow_hash__free_values(&program->callees);
	flow_hash__free_values(&program->externals);
	free(program->functions.at);
	free(program->globals.at);
	free(program->tls.at);
	flow_types__exit(&program->types);
	flow_image__exit(&program->image);
}

struct flow_code_range *flow_program__function(struct flow_program *program, u64 addr)
{
	struct flow_code_range *range = flow_array__floor(&program->functions, addr);

	return range && addr < range->end ? range : NULL;
}

Dwarf_Die *flow_program__external(struct flow_program *program, const char *name)
{
	/* A symbol table may add a version: stdout@GLIBC_2.2.5 */
	char *plain = strndup(name, strcspn(name, "@"));
	Dwarf_Die *die = NULL;

	if (plain)
		hashmap__find(&program->externals, plain, &die);
	free(plain);
	return die;
}

static bool place_in(struct flow_program *program, Dwarf_Die *var, s64 offset,
		     struct flow_place *place)
{
	place->type = flow_types__of(&program->types, var);
	place->name = dwarf_diename(var);
	place->offset = offset;
	return place->type;
}

/* Variables of size 0 share their address with the next one. */
static bool place_in_globals(struct flow_program *program, struct flow_global *first,
			     struct flow_global *global, u64 addr, struct flow_place *place)
{
	while (global) {
		u64 offset = addr - global->addr;

		if (place_in(program, &global->die, global->piece_offset + offset, place) &&
		    offset < (global->piece_size ?: place->type->size))
			return true;
		global = global > first && global[-1].addr == global->addr ? global - 1 : NULL;
	}
	return false;
}

bool flow_program__global(struct flow_program *program, u64 addr, struct flow_place *place)
{
	struct flow_global *global = flow_array__floor(&program->globals, addr);
	const struct flow_symbol *sym;
	Dwarf_Die *die;

	if (place_in_globals(program, program->globals.at, global, addr, place))
		return true;

	/* The symbol knows the size of an initialized flexible array, and of an import. */
	sym = flow_image__symbol(&program->image, addr);
	if (!sym)
		return false;

	if (global && global->addr == sym->addr && !global->piece_size)
		die = &global->die;
	else
		die = flow_program__external(program, sym->name);
	return die && dwarf_tag(die) == DW_TAG_variable &&
	       place_in(program, die, addr - sym->addr, place);
}

bool flow_program__tls(struct flow_program *program, u64 offset, struct flow_place *place)
{
	return place_in_globals(program, program->tls.at, flow_array__floor(&program->tls, offset),
				offset, place);
}
