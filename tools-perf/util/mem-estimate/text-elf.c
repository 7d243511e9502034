// SPDX-License-Identifier: GPL-2.0
/* The code of a program or a library, and where its functions start. */
#include <dwarf.h>
#include <elfutils/libdwelf.h>
#include <fcntl.h>
#include <gelf.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/stat.h>
#include <unistd.h>
#include <linux/kernel.h>
#include <linux/string.h>
#include <linux/unaligned.h>

#include "../debug.h"
#include "../dso.h"
#include "../map.h"
#include "../path.h"
#include "../vdso.h"
#include "text.h"

#ifndef FS_IOC_GETVERSION
#define FS_IOC_GETVERSION	_IOR('v', 1, long)
#endif

static bool is_mapped_file(struct dso *dso, int fd, Elf *elf)
{
	const struct build_id *bid = dso__bid(dso);
	const struct dso_id *id = dso__id(dso);
	long generation = 0;
	const void *note;
	struct stat st;

	/* This is a copy of perf's own. */
	if (dso__is_vdso(dso))
		return true;

	if (dso__has_build_id(dso)) {
		return dwelf_elf_gnu_build_id(elf, &note) >= (ssize_t)bid->size &&
		       !memcmp(note, bid->data, bid->size);
	}

	if (fstat(fd, &st) || st.st_ino != id->ino)
		return false;

	/* A program that is linked again often gets the same inode number. */
	return !id->ino_generation || ioctl(fd, FS_IOC_GETVERSION, &generation) ||
	       (u32)generation == (u32)id->ino_generation;
}

static bool read_segments(struct text *text, int fd, Elf *elf, const GElf_Ehdr *ehdr)
{
	GElf_Phdr phdr;
	struct stat st;
	u64 left;

	if (fstat(fd, &st))
		return false;

	left = st.st_size;
	for (int i = 0; gelf_getphdr(elf, i, &phdr); i++) {
		struct text_segment segment = {
			.addr		= phdr.p_vaddr,
			.size		= phdr.p_filesz,
			.file_offset	= phdr.p_offset,
			.executable	= phdr.p_flags & PF_X,
		};

		/* Code that can be written to need not be what the file says. */
		if (phdr.p_type != PT_LOAD || !phdr.p_filesz || (phdr.p_flags & PF_W))
			continue;

		/* Only code at a fixed address has jump tables that must be read. */
		if (!segment.executable && ehdr->e_type != ET_EXEC)
			continue;

		/* Any process can map a file whose headers claim its bytes many times over. */
		if (segment.size > left || !text__read_segment(text, fd, segment))
			return false;
		left -= segment.size;
	}
	return true;
}

static bool add_function(struct text *text, u64 addr, u64 size)
{
	struct text_function function = { .addr = addr, .size = size };

	return flow_array__push(&text->functions, function);
}

static bool read_symbols(struct text *text, Elf_Data *data)
{
	GElf_Sym sym;

	for (int i = 0; gelf_getsym(data, i, &sym); i++) {
		if (GELF_ST_TYPE(sym.st_info) == STT_FUNC && sym.st_shndx != SHN_UNDEF &&
		    !add_function(text, sym.st_value, sym.st_size))
			return false;
	}
	return true;
}

/*
 * Do this CIE's FDEs give their range in the usual encoding? The frame of a
 * signal handler is left out, as it starts before its first instruction.
 */
static bool has_plain_ranges(const Dwarf_CIE *cie)
{
	const char *letters = strchr(cie->augmentation, 'R');

	/* The letters that can follow R have no data. */
	return letters && !strpbrk(letters, "LPS") && cie->augmentation_data_size &&
	       cie->augmentation_data[cie->augmentation_data_size - 1] ==
	       (DW_EH_PE_pcrel | DW_EH_PE_sdata4);
}

static bool read_eh_frame(struct text *text, const GElf_Ehdr *ehdr, Elf_Data *data, u64 addr)
{
	Dwarf_CFI_Entry entry, cie;
	Dwarf_Off next, unused;

	for (Dwarf_Off at = 0; !dwarf_next_cfi(ehdr->e_ident, data, true, at, &next, &entry);
	     at = next) {
		const u8 *range = entry.fde.start;

		if (dwarf_cfi_cie_p(&entry) || entry.fde.end - range < 8 ||
		    dwarf_next_cfi(ehdr->e_ident, data, true, entry.fde.CIE_pointer, &unused,
				   &cie) ||
		    !dwarf_cfi_cie_p(&cie) || !has_plain_ranges(&cie.cie))
			continue;

		if (!add_function(text, addr + (range - (const u8 *)data->d_buf) +
				  (s32)get_unaligned_le32(range), get_unaligned_le32(range + 4)))
			return false;
	}
	return true;
}

static bool read_functions(struct text *text, Elf *elf, const GElf_Ehdr *ehdr)
{
	Elf_Scn *section = NULL;
	size_t names;

	if (elf_getshdrstrndx(elf, &names))
		return false;

	while ((section = elf_nextscn(elf, section))) {
		bool has_symbols;
		Elf_Data *data;
		GElf_Shdr shdr;

		if (!gelf_getshdr(section, &shdr))
			continue;

		has_symbols = shdr.sh_type == SHT_SYMTAB || shdr.sh_type == SHT_DYNSYM;
		if (!has_symbols && strcmp(elf_strptr(elf, names, shdr.sh_name) ?: "", ".eh_frame"))
			continue;

		data = elf_getdata(section, NULL);
		if (data && data->d_buf &&
		    !(has_symbols ? read_symbols(text, data) :
				    read_eh_frame(text, ehdr, data, shdr.sh_addr)))
			return false;
	}
	return true;
}

static struct text *read_elf(const struct estimate_arch *arch, int fd, Elf *elf)
{
	struct text *text;
	GElf_Ehdr ehdr;

	if (!gelf_getehdr(elf, &ehdr) || ehdr.e_machine != arch->e_machine ||
	    ehdr.e_ident[EI_CLASS] != ELFCLASS64 || ehdr.e_ident[EI_DATA] != ELFDATA2LSB)
		return NULL;

	text = text__new(arch, /*kernel=*/false);
	if (text && read_segments(text, fd, elf, &ehdr) && read_functions(text, elf, &ehdr) &&
	    text__finish(text))
		return text;

	text__delete(text);
	return NULL;
}

static struct text *read_path(const struct estimate_arch *arch, struct dso *dso, const char *path)
{
	int fd = is_regular_file(path) ? open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK) : -1;
	struct text *text = NULL;
	Elf *elf;

	if (fd < 0)
		return NULL;

	/* Not mapped: if the file were truncated, SIGBUS would end the recording. */
	elf = elf_begin(fd, ELF_C_READ, NULL);
	if (elf && is_mapped_file(dso, fd, elf))
		text = read_elf(arch, fd, elf);
	elf_end(elf);
	close(fd);
	return text;
}

struct text *text__read_dso(const struct estimate_arch *arch, struct dso *dso, pid_t pid)
{
	const char *name = dso__long_name(dso);
	char in_container[PATH_MAX], if_deleted[32];
	struct text *text;

	elf_version(EV_CURRENT);
	scnprintf(in_container, sizeof(in_container), "/proc/%d/root%s", pid, name);
	scnprintf(if_deleted, sizeof(if_deleted), "/proc/%d/exe", pid);

	text = read_path(arch, dso, name) ?: read_path(arch, dso, in_container) ?:
	       read_path(arch, dso, if_deleted);
	/* Generated code has no file to miss. */
	if (!text && name[0] == '/' && !is_anon_memory(name) && !strstarts(name, "/tmp/perf-") &&
	    !strstarts(name, "/memfd:"))
		pr_warning("No addresses for samples in %s: it is gone, replaced, unreadable or not 64-bit code.\n",
			   name);
	return text;
}
