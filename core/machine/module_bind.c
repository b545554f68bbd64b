/* Which files are a module's. A build id decides wherever there is one; otherwise names do. */
#include "machine/module.h"

pd_build_id pd_build_id_of(pd_bytes bytes) {
    pd_build_id id = {0};
    size_t size = PD_MIN(bytes.size, PD_BUILD_ID_SIZE);
    for (size_t i = 0; i < size; i++) {
        id.bytes[i] = bytes.data[i];
        if (id.bytes[i]) id.size = (uint8_t)size;
    }
    return id;
}

uint64_t pd_module_key(const pd_module *module) {
    uint64_t build = pd_bytes_hash(module->binary.build_id) * 31 + module->inode;
    return pd_bytes_hash(module->binary.path) * 31 + build;
}

void pd_symbol_file_free(pd_symbol_file *file) {
    pd_table_free(&file->table);
    pd_array_free(&file->segments);
    free(file);
}

pd_bytes pd_base_name(pd_bytes path) {
    size_t start = path.size;
    while (start && path.data[start - 1] != '/' && path.data[start - 1] != '\\') start--;
    return start ? (pd_bytes){path.data + start, path.size - start} : path;
}

static size_t common_suffix(pd_bytes a, pd_bytes b) {
    size_t size = 0;
    while (size < a.size && size < b.size &&
           a.data[a.size - 1 - size] == b.data[b.size - 1 - size]) {
        size++;
    }
    return size;
}

/* 0 unless the base names are equal; greater as more of the folders are too. */
static size_t name_likeness(const pd_module *module, const pd_symbol_file *file) {
    if (file->sought_for) return file->sought_for == module;
    pd_bytes path = module->binary.path;
    pd_bytes deleted = PD_LITERAL(" (deleted)");
    if (common_suffix(path, deleted) == deleted.size) path.size -= deleted.size;
    if (!pd_bytes_equal(pd_base_name(path), pd_base_name(file->name))) return 0;
    return 1 + common_suffix(path, file->name);
}

/* "[nf_nat]" and "/lib/modules/6.1/nf-nat.ko.xz" are both nf_nat. */
static bool is_kernel_module_named(pd_bytes path, pd_bytes name) {
    pd_bytes base = pd_base_name(path);
    size_t start = pd_bytes_start_with(base, PD_LITERAL("["));
    if (base.size <= start + name.size) return false;
    for (size_t i = 0; i < name.size; i++) {
        uint8_t c = base.data[start + i];
        if ((c == '-' ? '_' : c) != name.data[i]) return false;
    }
    return base.data[start + name.size] == (start ? ']' : '.');
}

/* A kallsyms has no build id, but most other builds differ in size. One that was cut down to the
 * code has no _edata to compare. */
static bool is_other_kernel(const pd_symbol_file *file, const pd_module *module) {
    uint64_t start = pd_kernel_reference(file, module);
    if (!module->extent || !start || !file->etext || file->etext - start == module->extent) {
        return false;
    }
    return file->edata ? file->edata - start != module->extent
                       : file->etext - start > module->extent;
}

static bool lists(const pd_symbol_file *file, const pd_module *module, const pd_module *kernel) {
    switch (file->kind) {
    case PD_FILE_KALLSYMS:
        return module == kernel && !is_other_kernel(file, kernel);
    case PD_FILE_KALLSYMS_MODULE:
        return module->kind == PD_MODULE_KERNEL_MODULE && file->kallsyms == kernel->listing &&
               is_kernel_module_named(module->binary.path, file->name);
    case PD_FILE_PERF_MAP:
        return module->kind == PD_MODULE_JIT && name_likeness(module, file);
    case PD_FILE_EXTRACT:
        return file->module_key == pd_module_key(module);
    case PD_FILE_EMBEDDED:
        return pd_bytes_equal(file->name, module->binary.path);
    default:
        return false;
    }
}

/* 0 when the ELF file is not the module. */
static size_t image_score(const pd_symbol_file *file, const pd_module *module) {
    if (module->build_id.size) return pd_build_id_equal(&file->build_id, &module->build_id);
    if (module->kind == PD_MODULE_KERNEL) return file->stext && !is_other_kernel(file, module);
    return module->kind == PD_MODULE_JIT ? 0 : name_likeness(module, file);
}

static bool has_same_layout(const pd_symbol_file *a, const pd_symbol_file *b) {
    if (a->segments.count != b->segments.count) return false;
    for (size_t i = 0; i < a->segments.count; i++) {
        const pd_segment *x = &a->segments.items[i];
        const pd_segment *y = &b->segments.items[i];
        if (x->is_code && (x->address != y->address || x->size != y->size)) return false;
    }
    return true;
}

static bool is_debug_file_of(const pd_symbol_file *file, const pd_module *module) {
    const pd_symbol_file *image = module->image;
    if (!file->has_symtab) return false;
    if (!image) return image_score(file, module);
    if (image->build_id.size) return pd_build_id_equal(&file->build_id, &image->build_id);
    /* The link's checksum would take reading the whole file. */
    return image->debuglink.size && pd_bytes_equal(pd_base_name(file->name), image->debuglink) &&
           has_same_layout(file, image);
}

bool pd_module_may_use(const pd_module *module, const pd_module *kernel,
                       const pd_symbol_file *file) {
    if (file->kind != PD_FILE_ELF) return module == kernel || lists(file, module, kernel);
    return image_score(file, module) || is_debug_file_of(file, module);
}

void pd_module_bind(pd_module *module, const pd_module *kernel, pd_symbol_file *const *files,
                    size_t count) {
    module->debug = module->image = module->listing = NULL;
    size_t best = 1;
    for (size_t i = 0; i < count; i++) {
        const pd_symbol_file *file = files[i];
        if (lists(file, module, kernel)) module->listing = file;
        if (file->kind == PD_FILE_KALLSYMS && is_other_kernel(file, module)) {
            module->other_build = file->name.size ? file->name : PD_LITERAL("A kallsyms");
        }
        if (file->kind != PD_FILE_ELF || file->is_debug_only) continue;
        size_t score = image_score(file, module);
        if (score >= best) {
            module->image = file;
            best = score;
        } else if (module->build_id.size && name_likeness(module, file)) {
            module->other_build = file->name;
        }
    }
    if (module->image && module->image->has_symtab) return;
    for (size_t i = 0; i < count; i++) {
        if (is_debug_file_of(files[i], module)) module->debug = files[i];
    }
}
