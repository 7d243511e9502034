// SPDX-License-Identifier: GPL-2.0
/*
 * What lies in a cache line. Symbols place the variables, which DWARF then
 * divides into members. For the rest there is only the code that accesses it.
 */
#include "layout.h"

#include <elf.h>
#include <errno.h>
#include <string.h>
#include <sys/mman.h>
#include <linux/zalloc.h>

#include "../dso.h"
#include "../dso-image.h"
#include "../machine.h"
#include "../map.h"
#include "../maps.h"
#include "../symbol.h"
#include "../thread.h"
#include "../type-flow/hash.h"
#include "layout-builder.h"

bool c2c_builder__touched(const struct c2c_builder *builder, s64 offset, u64 size)
{
	for (size_t i = 0; i < builder->query->nr_probes; i++) {
		if ((u64)(builder->query->probes[i].offset - offset) < size)
			return true;
	}
	return false;
}

static void object__exit(struct c2c_object *object)
{
	free(object->name);
	free(object->type);
}

static void member__exit(struct c2c_member *member)
{
	free(member->name);
	free(member->path);
	free(member->type);
	free(member->array);
}

void c2c_builder__add_object(struct c2c_builder *builder, struct c2c_object object)
{
	if (!flow_array__push(&builder->objects, object)) {
		object__exit(&object);
		builder->out_of_memory = true;
	}
}

void c2c_builder__add_member(struct c2c_builder *builder, struct c2c_member member)
{
	if (builder->out_of_memory || !member.name || !member.path ||
	    !flow_array__push(&builder->members, member)) {
		member__exit(&member);
		builder->out_of_memory = true;
	}
}

void c2c_builder__drop_members(struct c2c_builder *builder, size_t keep)
{
	while (builder->members.nr > keep)
		member__exit(&builder->members.at[--builder->members.nr]);
}

/* Takes over @name. */
static void add_symbol(struct c2c_builder *builder, char *name, s64 offset, u64 size)
{
	struct c2c_member member = {
		.offset = offset,
		.size = size,
		.name = name ? strdup(name) : NULL,
		.path = name ? strdup(name) : NULL,
	};

	c2c_builder__add_object(builder, (struct c2c_object) {
		.offset = offset, .size = size, .name = name, .index = -1,
	});
	c2c_builder__add_member(builder, member);
}

static void add_variable(struct c2c_builder *builder, struct map *text,
			 const struct dso_variable *variable, s64 offset)
{
	const char *name = variable->name;

	if (!c2c_builder__add_typed_variable(builder, text, variable, offset))
		add_symbol(builder, dso__demangle_sym(map__dso(text), 0, name) ?: strdup(name),
			   offset, variable->size);
}

/* Returns whether the line is in the program whose code @text maps. */
static bool add_variables(struct c2c_builder *builder, struct map *text)
{
	struct dso_image *image = dso_images__find(builder->cache->images, text);
	const struct c2c_layout_query *query = builder->query;
	const struct dso_variable *variables;
	u64 start, last;
	size_t nr;

	if (!image)
		return false;
	/* A segment may begin or end inside the line. */
	if (dso_image__link_addr(image, text, query->addr + query->size - 1, &last))
		start = last - (query->size - 1);
	else if (!dso_image__link_addr(image, text, query->addr, &start))
		return false;

	/* This finds the debug file of a stripped program. */
	map__load(text);

	variables = dso_image__variables(image, start, start + query->size, &nr);
	for (size_t i = 0; i < nr; i++)
		add_variable(builder, text, &variables[i], variables[i].addr - start);
	return true;
}

static bool maps_file(struct map *map)
{
	return map__mapping_type(map) == MAPPING_TYPE__DSO;
}

struct text_search {
	const struct c2c_layout_query	*query;
	struct map			*text;
};

/* A program's data follows its code, and the end of its .bss has no file behind it. */
static int consider_text(struct map *map, void *data)
{
	struct text_search *search = data;
	struct map *line_map = search->query->map;

	if (!(map__prot(map) & PROT_EXEC) || !maps_file(map) ||
	    map__start(map) > search->query->addr ||
	    (search->text && map__start(map) <= map__start(search->text)))
		return 0;

	if (line_map && maps_file(line_map) &&
	    strcmp(dso__long_name(map__dso(map)), dso__long_name(map__dso(line_map))))
		return 0;

	map__put(search->text);
	search->text = map__get(map);
	return 0;
}

static bool add_user_variables(struct c2c_builder *builder)
{
	const struct c2c_layout_query *query = builder->query;
	struct maps *maps = thread__maps(query->thread);
	struct text_search search = { .query = query };
	bool found;

	/* The probes' maps are those of the time; the thread's may have changed since. */
	for (size_t i = 0; i < query->nr_probes; i++) {
		const struct c2c_probe *probe = &query->probes[i];

		if (probe->map && probe->thread && !dso__kernel(map__dso(probe->map)) &&
		    thread__pid(probe->thread) == thread__pid(query->thread))
			consider_text(probe->map, &search);
	}
	maps__for_each_map(maps, consider_text, &search);

	found = search.text && add_variables(builder, search.text);
	map__put(search.text);
	return found;
}

/* kallsyms has no sizes: a variable is taken to reach up to the next. */
static bool add_kallsyms(struct c2c_builder *builder, struct map *map)
{
	const struct c2c_layout_query *query = builder->query;
	u64 start = map__map_ip(map, query->addr);

	if (!dso__kernel(map__dso(map)) || dso_images__find(builder->cache->images, map))
		return false;

	for (u64 offset = 0; offset < query->size;) {
		struct symbol *sym = map__find_symbol(map, start + offset);

		if (!sym || sym->end <= start + offset) {
			offset++;
			continue;
		}
		if (symbol__type(sym) == STT_OBJECT)
			add_symbol(builder, strndup(sym->name, strcspn(sym->name, "\t")),
				   sym->start - start, sym->end - sym->start);
		offset = sym->end - start;
	}
	return builder->objects.nr;
}

static void add_kernel_variables(struct c2c_builder *builder)
{
	const struct c2c_layout_query *query = builder->query;
	struct machine *machine = maps__machine(thread__maps(query->thread));
	struct map *kernel = machine ? machine__kernel_map(machine) : NULL;

	if (!kernel || !machine__kernel_ip(machine, query->addr) ||
	    add_variables(builder, kernel) || (query->map && add_kallsyms(builder, query->map)))
		return;

	/* The map of the kernel, or of a module, may cover only its code. */
	for (size_t i = 0; i < query->nr_probes; i++) {
		if (query->probes[i].map && add_kallsyms(builder, query->probes[i].map))
			return;
	}
}

static int object_cmp(const void *va, const void *vb)
{
	const struct c2c_object *a = va, *b = vb;

	return (a->offset > b->offset) - (a->offset < b->offset);
}

static int member_cmp(const void *va, const void *vb)
{
	const struct c2c_member *a = va, *b = vb;

	if (a->offset != b->offset)
		return a->offset < b->offset ? -1 : 1;
	return (a->size < b->size) - (a->size > b->size) ?: strcmp(a->path, b->path);
}

/* Sorts, drops what overlaps, and ties each member to the object around it. */
static void finish(struct c2c_layout *layout)
{
	size_t kept = 0, object = 0;

	if (layout->nr_objects)
		qsort(layout->objects, layout->nr_objects, sizeof(*layout->objects), object_cmp);
	if (layout->nr_members)
		qsort(layout->members, layout->nr_members, sizeof(*layout->members), member_cmp);

	for (size_t i = 0; i < layout->nr_members; i++) {
		struct c2c_member *member = &layout->members[i];
		struct c2c_member *last = kept ? &layout->members[kept - 1] : NULL;

		if (last && (u64)(member->offset - last->offset) < last->size) {
			member__exit(member);
			continue;
		}

		while (object + 1 < layout->nr_objects &&
		       layout->objects[object + 1].offset <= member->offset)
			object++;
		member->object = object;
		layout->members[kept++] = *member;
	}
	layout->nr_members = kept;
}

int c2c_layout__init(struct c2c_layout *layout, struct c2c_layout_cache *cache,
		     const struct c2c_layout_query *query)
{
	struct c2c_builder builder = { .cache = cache, .query = query };

	if (query->thread && thread__maps(query->thread) && !add_user_variables(&builder))
		add_kernel_variables(&builder);
	c2c_builder__add_heap(&builder);

	*layout = (struct c2c_layout) {
		.objects	= builder.objects.at,
		.nr_objects	= builder.objects.nr,
		.members	= builder.members.at,
		.nr_members	= builder.members.nr,
	};
	if (builder.out_of_memory) {
		c2c_layout__exit(layout);
		return -ENOMEM;
	}

	finish(layout);
	return 0;
}

void c2c_layout__exit(struct c2c_layout *layout)
{
	for (size_t i = 0; i < layout->nr_objects; i++)
		object__exit(&layout->objects[i]);
	for (size_t i = 0; i < layout->nr_members; i++)
		member__exit(&layout->members[i]);
	free(layout->objects);
	free(layout->members);
	*layout = (struct c2c_layout) {};
}

const struct c2c_member *c2c_layout__member_at(const struct c2c_layout *layout, u32 offset)
{
	for (size_t i = 0; i < layout->nr_members; i++) {
		if ((u64)(offset - layout->members[i].offset) < layout->members[i].size)
			return &layout->members[i];
	}
	return NULL;
}

struct c2c_layout_cache *c2c_layout_cache__new(struct dso_images *images)
{
	struct c2c_layout_cache *cache = zalloc(sizeof(*cache));

	if (cache) {
		cache->images = images;
		INIT_LIST_HEAD(&cache->programs);
		hashmap__init(&cache->scopes, flow_hash_pointer, flow_equal_pointer, NULL);
	}
	return cache;
}

void c2c_layout_cache__delete(struct c2c_layout_cache *cache)
{
	if (!cache)
		return;

	c2c_layout_cache__close_dwarf(cache);
	flow_hash__free_values(&cache->scopes);
	free(cache);
}
