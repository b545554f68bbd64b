#include "symbols/file.h"

#include "symbols/extract/extract.h"
#include "symbols/jitdump/log.h"

pd_build_id pd_build_id_of(pd_bytes bytes) {
    pd_build_id id = {0};
    size_t size = PD_MIN(bytes.size, PD_BUILD_ID_SIZE);
    for (size_t i = 0; i < size; i++) {
        id.bytes[i] = bytes.data[i];
        if (id.bytes[i]) id.size = (uint8_t)size;
    }
    return id;
}

void pd_symbol_file_free(pd_symbol_file *file) {
    pd_table_free(&file->table);
    pd_array_free(&file->segments);
    pd_array_free(&file->call_sites);
    pd_array_free(&file->sections);
    pd_contents_free(file->contents);
    pd_jit_log_free(file->jit_log);
    if (file->extract) pd_extract_clear(file->extract);
    free(file->extract);
    free(file);
}

pd_bytes pd_base_name(pd_bytes path) {
    size_t start = path.size;
    while (start && path.data[start - 1] != '/' && path.data[start - 1] != '\\') start--;
    return start ? (pd_bytes){path.data + start, path.size - start} : path;
}

bool pd_binary_is_named_like(const pd_binary *binary, const char *prefix) {
    return pd_bytes_start_with(pd_base_name(binary->path), pd_bytes_of(prefix));
}

bool pd_binary_holds_jit_code(const pd_binary *binary) {
    return binary->is_jit || pd_binary_is_named_like(binary, "jitted-");
}

pd_bytes pd_undeleted_path(pd_bytes path) {
    pd_bytes deleted = PD_LITERAL(" (deleted)");
    if (pd_bytes_equal(pd_ending(path, deleted.size), deleted)) path.size -= deleted.size;
    return path;
}

/* Segments differ in their address less offset, so the one that holds the offset decides. */
uint64_t pd_linked_address(const pd_symbol_file *image, uint64_t offset) {
    for (size_t i = 0; i < image->segments.count; i++) {
        const pd_elf_segment *segment = &image->segments.items[i];
        if (offset - segment->offset < segment->stored_size) {
            return offset - segment->offset + segment->address;
        }
    }
    return UINT64_MAX;
}

pd_bytes pd_shown_name(const pd_symbol_file *file) {
    pd_bytes name = file->extract ? file->extract->file_name : file->name;
    if (name.size) return pd_ending(name, PD_LONGEST_SHOWN_PATH);
    if (file->kind == PD_FILE_EXTRACT) return PD_LITERAL("An extract");
    return file->kind == PD_FILE_KALLSYMS ? PD_LITERAL("A kallsyms") : PD_LITERAL("A file");
}
