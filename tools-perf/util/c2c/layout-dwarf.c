// SPDX-License-Identifier: GPL-2.0
/*
 * Find the DWARF of a variable. Nothing indexes variables by address, and
 * reading every unit of a large program takes seconds. So the search starts at
 * the unit of the code that accessed the line, and works outwards: linkers lay
 * out data in the order of the units.
 */
#include <inttypes.h>
#include <string.h>
#include <linux/kernel.h>
#include <linux/string.h>
#include <linux/zalloc.h>

#include "../build-id.h"
#include "../debuginfo.h"
#include "../dso.h"
#include "../dso-image.h"
#include "../map.h"
#include "../symbol.h"
#include "../type-flow/hash.h"
#include "layout-builder.h"
#include "layout-types.h"

/* How many units to each side are searched for a variable that nobody touched */
#define BYSTANDER_REACH 16

enum depth {
	UNREAD,
	FILE_SCOPE,
	FUNCTION_SCOPE,
};

struct unit {
	Dwarf_Die		die;
	enum depth		depth;

	flow_array(Dwarf_Die)	declarations;
};

struct program {
	struct list_head	node;
	struct dso_image	*image;
	struct debuginfo	*info;

	flow_array(struct unit)	units;
	/* link-time address -> Dwarf_Die */
	struct hashmap		definitions;
	/* The unit that defined the last variable found */
	size_t			latest;
};

static struct debuginfo *if_matching(struct debuginfo *info, struct dso *dso)
{
	const struct build_id *recorded = dso__bid(dso);
	const unsigned char *bytes;
	struct build_id found;
	GElf_Addr unused;
	int size;

	if (!info || !build_id__is_defined(recorded))
		return info;

	size = dwfl_module_build_id(info->mod, &bytes, &unused);
	if (size > 0) {
		build_id__init(&found, bytes, min(size, BUILD_ID_SIZE));
		if (dso__build_id_equal(dso, &found))
			return info;
	}
	debuginfo__delete(info);
	return NULL;
}

static void program__open(struct program *program, struct map *map)
{
	struct dso *dso = map__dso(map);
	struct unit unit = {};
	Dwarf_CU *cu = NULL;
	const char *path;
	Dwarf_Die split;
	u8 type;

	map__load(map);
	path = dso__symsrc_filename(dso);
	if (path)
		program->info = if_matching(debuginfo__new(path), dso);
	if (!program->info)
		program->info = if_matching(dso__debuginfo(dso), dso);

	while (program->info &&
	       !dwarf_get_units(program->info->dbg, cu, &cu, NULL, &type, &unit.die, NULL)) {
		if (type == DW_UT_skeleton &&
		    !dwarf_cu_info(cu, NULL, NULL, NULL, &split, NULL, NULL, NULL) && split.addr)
			unit.die = split;
		if (type != DW_UT_type && !flow_array__push(&program->units, unit))
			break;
	}
}

static struct program *find_program(struct c2c_layout_cache *cache, struct map *map)
{
	struct dso_image *image = dso_images__find(cache->images, map);
	struct program *program;

	if (!image)
		return NULL;

	list_for_each_entry(program, &cache->programs, node) {
		if (program->image == image)
			return program;
	}

	program = zalloc(sizeof(*program));
	if (program) {
		program->image = image;
		hashmap__init(&program->definitions, flow_hash_pointer, flow_equal_pointer, NULL);
		list_add(&program->node, &cache->programs);
		program__open(program, map);
	}
	return program;
}

void c2c_layout_cache__close_dwarf(struct c2c_layout_cache *cache)
{
	struct program *program, *next;

	list_for_each_entry_safe(program, next, &cache->programs, node) {
		flow_array__for_each(&program->units, unit)
			free(unit->declarations.at);
		free(program->units.at);
		flow_hash__free_values(&program->definitions);
		debuginfo__delete(program->info);
		free(program);
	}
}

static struct unit *unit_at(struct program *program, struct map *map, u64 ip, u64 *pc)
{
	Dwarf_Die die;
	u64 addr;

	if (!program || !program->info || !dso_image__link_addr(program->image, map, ip, &addr))
		return NULL;

	*pc = addr;
	if (dwarf_addrdie(program->info->dbg, addr, &die)) {
		flow_array__for_each(&program->units, unit) {
			if (unit->die.addr == die.addr)
				return unit;
		}
	}

	/* clang leaves out .debug_aranges. */
	flow_array__for_each(&program->units, unit) {
		if (dwarf_haspc(&unit->die, addr) > 0)
			return unit;
	}
	return NULL;
}

Dwarf_Die *c2c_layout_cache__unit(struct c2c_layout_cache *cache, struct map *map, u64 ip, u64 *pc)
{
	struct unit *unit = unit_at(find_program(cache, map), map, ip, pc);

	return unit ? &unit->die : NULL;
}

static bool fixed_address(Dwarf_Die *variable, Dwarf_Addr *addr)
{
	Dwarf_Attribute location, indexed;
	Dwarf_Op *ops;
	size_t nr;

	if (dwarf_getlocation(dwarf_attr(variable, DW_AT_location, &location), &ops, &nr) ||
	    nr != 1)
		return false;

	if (ops->atom == DW_OP_addrx || ops->atom == DW_OP_GNU_addr_index)
		return !dwarf_getlocation_attr(&location, ops, &indexed) &&
		       !dwarf_formaddr(&indexed, addr);

	*addr = ops->number;
	return ops->atom == DW_OP_addr;
}

/* Short of memory, this leaves a variable to be shown by its symbol. */
static void note_variable(struct program *program, struct unit *unit, Dwarf_Die *die)
{
	Dwarf_Die *copy;
	Dwarf_Addr addr;

	if (fixed_address(die, &addr)) {
		copy = memdup(die, sizeof(*die));
		if (copy && hashmap__add(&program->definitions, addr, copy))
			free(copy);
	} else if (unit->depth == UNREAD && dwarf_hasattr(die, DW_AT_declaration)) {
		flow_array__push(&unit->declarations, *die);
	}
}

static void read_scope(struct program *program, struct unit *unit, Dwarf_Die *scope,
		       enum depth depth, int nesting)
{
	Dwarf_Die die;

	if (nesting > C2C_MAX_NESTING)
		return;

	for (int end = dwarf_child(scope, &die); !end; end = dwarf_siblingof(&die, &die)) {
		int tag = dwarf_tag(&die);

		if (tag == DW_TAG_variable)
			note_variable(program, unit, &die);
		else if (tag == DW_TAG_namespace || depth == FUNCTION_SCOPE)
			read_scope(program, unit, &die, depth, nesting + 1);
	}
}

static bool defined_by_now(struct program *program, size_t index,
			   const struct dso_variable *variable, Dwarf_Die *die)
{
	/* Compilers decorate the name of a function's static variable. */
	enum depth depth = strchr(variable->name, '.') || strstarts(variable->name, "_ZZ") ?
			   FUNCTION_SCOPE : FILE_SCOPE;
	Dwarf_Die *found;

	if (index < program->units.nr && program->units.at[index].depth < depth) {
		struct unit *unit = &program->units.at[index];

		read_scope(program, unit, &unit->die, depth, 0);
		unit->depth = depth;
	}

	if (!hashmap__find(&program->definitions, variable->addr, &found))
		return false;
	*die = *found;
	return true;
}

static bool declares(struct unit *unit, const struct dso_variable *variable, Dwarf_Die *die)
{
	/* A variable that was copied from a library has its version after an @. */
	size_t len = strcspn(variable->name, "@");

	flow_array__for_each(&unit->declarations, declaration) {
		const char *name = die_get_linkage_name(declaration) ?: die_name(declaration);
		struct c2c_type type;

		if (!strncmp(name, variable->name, len) && !name[len] &&
		    c2c_type__of(&type, declaration) && type.size == variable->size) {
			*die = *declaration;
			return true;
		}
	}
	return false;
}

static bool find_variable(struct c2c_builder *builder, struct program *program,
			  const struct dso_variable *variable, bool touched, Dwarf_Die *die)
{
	size_t reach = touched ? program->units.nr : BYSTANDER_REACH;
	size_t from = program->latest;

	for (size_t i = 0; i < builder->query->nr_probes; i++) {
		const struct c2c_probe *probe = &builder->query->probes[i];
		struct unit *unit;
		u64 pc;

		if (dso_images__find(builder->cache->images, probe->map) != program->image)
			continue;
		unit = unit_at(program, probe->map, probe->ip, &pc);
		if (!unit)
			continue;

		from = unit - program->units.at;
		if (defined_by_now(program, from, variable, die) ||
		    (!variable->local && declares(unit, variable, die)))
			return true;
	}

	for (size_t distance = 0; distance <= reach; distance++) {
		if (defined_by_now(program, from + distance, variable, die)) {
			program->latest = from + distance;
			return true;
		}
		if (distance <= from && defined_by_now(program, from - distance, variable, die)) {
			program->latest = from - distance;
			return true;
		}
	}
	return false;
}

/* Each element is an object of its own, unless the array is a buffer of bytes. */
static void add_elements(struct c2c_builder *builder, const char *name, s64 offset, u64 size,
			 const struct c2c_type *element)
{
	u64 first = offset < 0 ? -offset / element->size : 0;
	u64 end = DIV_ROUND_UP(min_t(u64, size, builder->query->size - offset), element->size);

	for (u64 i = first; i < end && !builder->out_of_memory; i++) {
		size_t member = builder->members.nr;
		char *path;

		if (asprintf(&path, "%s[%" PRIu64 "]", name, i) < 0) {
			builder->out_of_memory = true;
			return;
		}
		c2c_builder__add_typed(builder, (struct c2c_object) {
			.offset = offset + i * element->size, .name = strdup(name), .index = i,
		}, element, path);
		free(path);

		for (; end - first > 1 && member < builder->members.nr; member++) {
			struct c2c_member *m = &builder->members.at[member];

			free(m->array);
			m->array = strdup(name);
			m->index = i;
			m->element_size = element->size;
		}
	}
}

bool c2c_builder__add_typed_variable(struct c2c_builder *builder, struct map *text,
				     const struct dso_variable *variable, s64 offset)
{
	bool touched = c2c_builder__touched(builder, offset, variable->size);
	struct program *program = find_program(builder->cache, text);
	struct c2c_type type, element;
	Dwarf_Die die;
	char *name;

	if (!program || !find_variable(builder, program, variable, touched, &die) ||
	    !c2c_type__of(&type, &die) || !type.size || type.size > variable->size)
		return false;

	name = c2c_variable_name(&die, &builder->cache->scopes);
	if (!name)
		return false;

	if (type.kind == C2C_TYPE_ARRAY && c2c_type__element(&type, &element) && element.size > 1)
		add_elements(builder, name, offset, type.size, &element);
	else
		c2c_builder__add_typed(builder, (struct c2c_object) {
			.offset = offset, .name = strdup(name), .index = -1,
		}, &type, name);
	free(name);
	return true;
}
