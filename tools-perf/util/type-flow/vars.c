// SPDX-License-Identifier: GPL-2.0
#include <dwarf.h>
#include <errno.h>

#include "../reg-model.h"
#include "vars.h"

struct reader {
	struct flow_vars *vars;
	const struct flow_cfg *cfg;
	struct flow_location frame_base;
	bool has_frame_base;
};

/* The first site at or above @addr */
static u32 site_from(const struct flow_cfg *cfg, u64 addr)
{
	const struct flow_site *below = addr ? flow_array__floor(&cfg->sites, addr - 1) : NULL;

	return below ? below - cfg->sites.at + 1 : 0;
}

static bool resolve_base(struct reader *r, struct flow_location *loc)
{
	int index;

	if (loc->base == FLOW_AT_FRAME_BASE) {
		if (!r->has_frame_base)
			return false;
		loc->base = r->frame_base.base;
		loc->reg = r->frame_base.reg;
		loc->offset += r->frame_base.offset;
	}
	if (loc->base != FLOW_AT_REG && loc->base != FLOW_AT_ENTRY_REG)
		return loc->base == FLOW_AT_CFA;

	index = reg_model__index(r->cfg->program->image.model, loc->reg);
	loc->reg = index;
	return index != REG_MODEL_NONE;
}

static int add_range(struct reader *r, struct flow_var var, u64 start, u64 end)
{
	const struct flow_cfg *cfg = r->cfg;

	var.first = site_from(cfg, start);
	var.end = site_from(cfg, end);
	if (var.first == cfg->sites.nr || cfg->sites.at[var.first].insn.addr > end)
		return 0;

	/*
	 * An empty range holds between two instructions.  At a label, that may
	 * be the end of the block above it.
	 */
	if (start == end && (start == cfg->entry || !cfg->sites.at[var.first].starts_block))
		var.end++;

	return var.first >= var.end || flow_array__push(&r->vars->all, var) ? 0 : -ENOMEM;
}

/* Without a list, a location holds throughout the scope. */
static int add_scope_ranges(struct reader *r, struct flow_var var, Dwarf_Die *scope)
{
	Dwarf_Addr base, start, end;
	ptrdiff_t next = 0;
	int err = 0;

	var.resident = var.loc.in_memory && !var.loc.deref;
	while (!err && (next = dwarf_ranges(scope, next, &base, &start, &end)) > 0)
		err = add_range(r, var, start, end);
	return err;
}

static struct flow_type *type_of_piece(struct flow_type *type, const struct flow_location *loc)
{
	struct flow_leaves leaves;

	if (loc->in_memory)
		return type;

	flow_type__leaves(type, loc->piece_offset, loc->piece_size ?: type->size, &leaves);
	return leaves.nr == 1 ? leaves.at[0].type : NULL;
}

static int read_variable(struct reader *r, Dwarf_Die *die, Dwarf_Die *scope)
{
	struct flow_location pieces[FLOW_MAX_PIECES];
	Dwarf_Addr base, start, end;
	struct flow_type *type;
	Dwarf_Attribute attr;
	ptrdiff_t next = 0;
	Dwarf_Op *ops;
	size_t nr_ops;
	int err = 0;

	if (!dwarf_attr(die, DW_AT_location, &attr))
		return 0;

	type = flow_types__of(&r->cfg->program->types, die);
	while (type && !err &&
	       (next = dwarf_getlocations(&attr, next, &base, &start, &end, &ops, &nr_ops)) > 0) {
		int nr = flow_location__parse(&attr, ops, nr_ops, pieces);

		for (int i = 0; !err && i < nr; i++) {
			struct flow_var var = {
				.type = type_of_piece(type, &pieces[i]),
				.loc = pieces[i],
			};

			/* A number in a register is neither accessed nor a way to anything. */
			var.pointee = flow_type__pointee(var.type);
			if (!(var.loc.in_memory || var.pointee) || !resolve_base(r, &var.loc))
				continue;
			if (end == (Dwarf_Addr)-1)
				err = add_scope_ranges(r, var, scope);
			else
				err = add_range(r, var, start, end);
		}
	}
	return err;
}

static bool has_addresses(Dwarf_Die *die)
{
	return dwarf_hasattr(die, DW_AT_low_pc) || dwarf_hasattr(die, DW_AT_ranges);
}

/* @scope is @parent, or the closest DIE around it that has addresses. */
static int read_scope(struct reader *r, Dwarf_Die *parent, Dwarf_Die *scope)
{
	Dwarf_Die die;

	flow_die__for_each_child(parent, &die) {
		int tag = dwarf_tag(&die), err = 0;

		if (tag == DW_TAG_variable || tag == DW_TAG_formal_parameter)
			err = read_variable(r, &die, scope);
		else if (tag == DW_TAG_lexical_block || tag == DW_TAG_inlined_subroutine ||
			 tag == DW_TAG_GNU_formal_parameter_pack)
			err = read_scope(r, &die, has_addresses(&die) ? &die : scope);
		if (err)
			return err;
	}
	return 0;
}

int flow_vars__read(struct flow_vars *vars, const struct flow_cfg *cfg, Dwarf_Die *function)
{
	struct flow_location pieces[FLOW_MAX_PIECES];
	struct reader r = { .vars = vars, .cfg = cfg };
	Dwarf_Attribute attr;
	Dwarf_Op *ops;
	size_t nr_ops;

	if (dwarf_attr(function, DW_AT_frame_base, &attr) &&
	    !dwarf_getlocation(&attr, &ops, &nr_ops) &&
	    flow_location__parse(&attr, ops, nr_ops, pieces) == 1 && !pieces[0].deref) {
		r.frame_base = pieces[0];
		r.has_frame_base = true;
	}
	return read_scope(&r, function, function);
}
