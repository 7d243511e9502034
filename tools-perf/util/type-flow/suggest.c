// SPDX-License-Identifier: GPL-2.0
/* Where neither its origin nor a variable gives a value a type, its use may. */
#include <dwarf.h>

#include "../reg-model.h"
#include "resolve.h"

static bool lacks_type(const struct flow_graph *graph, struct flow_value value)
{
	return flow_value__may_point(value) && !flow_graph__node(graph, value)->is_pointer;
}

static void suggest(struct flow_graph *graph, struct flow_value value, struct flow_type *type,
		    u32 site)
{
	if (!type || !flow_value__may_point(value) ||
	    flow_graph__node(graph, value)->kind == FLOW_NODE_ROOT)
		return;

	flow_graph__bind(graph, (struct flow_binding) {
		.type = type, .start = value.offset, .node = value.node, .site = site,
	});
}

/* The type of parameter @n, if it and those before it are sure to take one register each */
static struct flow_type *parameter(struct flow_types *types, Dwarf_Die *callee, int n)
{
	struct flow_type *type;
	Dwarf_Attribute attr;
	Dwarf_Word encoding;
	Dwarf_Die die;

	if (!callee)
		return NULL;

	/* A compiler drops parameters from a function whose callers it all knows. */
	if (dwarf_tag(callee) == DW_TAG_subprogram &&
	    (!dwarf_hasattr_integrate(callee, DW_AT_external) ||
	     dwarf_hasattr(callee, DW_AT_abstract_origin)))
		return NULL;

	type = flow_types__of(types, callee);
	if (type && flow_type__is_compound(type))
		return NULL;

	flow_die__for_each_child(callee, &die) {
		if (dwarf_tag(&die) != DW_TAG_formal_parameter)
			continue;

		type = flow_types__of(types, &die);
		if (!n--)
			return type;
		if (!type || flow_type__is_compound(type) || type->size > types->word_size ||
		    (!dwarf_formudata(dwarf_attr(&type->real, DW_AT_encoding, &attr), &encoding) &&
		     (encoding == DW_ATE_float || encoding == DW_ATE_complex_float)))
			break;
	}
	return NULL;
}

static void suggest_from_calls(struct flow_graph *graph, Dwarf_Die *function)
{
	struct flow_types *types = &graph->cfg->program->types;

	flow_array__for_each(&graph->uses, use) {
		struct flow_type *type;

		if (!lacks_type(graph, use->value))
			continue;

		if (use->arg == FLOW_USE_RETURN)
			type = flow_types__of(types, function);
		else
			type = parameter(types, flow_graph__callee(graph, use->site), use->arg);
		suggest(graph, use->value, flow_type__pointee(type), use->site);
	}
}

/* What is stored in a pointer has its type, and what is loaded from a union has one of several. */
static void suggest_from_memory(struct flow_graph *graph)
{
	int word_size = graph->cfg->program->image.word_size;

	for (u32 site = 0; site < graph->cfg->sites.nr; site++) {
		const struct flow_operands *operands = &graph->operands[site];
		const struct flow_node *data = flow_graph__node(graph, operands->data);
		bool is_loaded_here = data->kind == FLOW_NODE_LOAD && data->site == site;
		struct flow_leaves leaves;
		struct flow_place place;

		if (!flow_value__may_point(operands->data) ||
		    (is_loaded_here ? !data->is_punned : data->is_pointer) ||
		    !flow_graph__leaves(graph, operands->address, site, word_size, &place, &leaves))
			continue;

		for (int i = 0; i < leaves.nr; i++)
			suggest(graph, operands->data, flow_type__pointee(leaves.at[i].type), site);
	}
}

/* What a variable says of a merged value, it says of each value that was merged. */
static void suggest_from_choices(struct flow_graph *graph)
{
	for (u32 id = graph->nodes.nr; id--; ) {
		const struct flow_node *node = &graph->nodes.at[id];
		struct flow_value value;
		struct flow_view view;
		u32 site;

		if ((node->kind != FLOW_NODE_PHI && node->kind != FLOW_NODE_SELECT) ||
		    !node->bindings ||
		    !flow_graph__resolve_pointer(graph, flow_value(id, 0), node->site, &view) ||
		    view.stride)
			continue;

		for (u32 i = 0; flow_graph__choice(graph, node, i, &value, &site); i++) {
			if (value.node != id && lacks_type(graph, value))
				suggest(graph, flow_value__plus(value, -view.offset), view.type,
					site);
		}
	}
}

/* The caller passes the place for a large result as a first, hidden argument. */
static void suggest_from_result(struct flow_graph *graph, Dwarf_Die *function)
{
	struct flow_program *program = graph->cfg->program;
	const struct reg_model *model = program->image.model;
	struct flow_type *type = flow_types__of(&program->types, function);
	const struct flow_site *entry = flow_array__floor(&graph->cfg->sites, graph->cfg->entry);
	struct flow_value first = flow_value(FLOW_ENTRY + model->args[0], 0);

	if (model->nr_args && type && flow_type__is_compound(type) &&
	    type->size > 2U * program->image.word_size && lacks_type(graph, first))
		suggest(graph, first, type, entry - graph->cfg->sites.at);
}

void flow_graph__suggest(struct flow_graph *graph, Dwarf_Die *function)
{
	suggest_from_result(graph, function);
	suggest_from_calls(graph, function);
	suggest_from_memory(graph);
	suggest_from_choices(graph);
}
