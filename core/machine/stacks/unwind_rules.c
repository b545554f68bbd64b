#include "machine/stacks/unwind_rules.h"

#include "machine/stacks/answers.h"
#include "machine/stacks/entry_points.h"
#include "machine/stacks/unwind.h"
#include "symbols/jitdump/log.h"

/* The key of a place is its module's number, its offset, and whether it is a return address. */
enum { PLACE_OFFSET_BITS = 40, MOST_MODULES = 1 << 22 };

pd_unwinder *pd_machine_unwinder(pd_machine *machine) {
    if (!machine->unwinder) machine->unwinder = calloc(1, sizeof *machine->unwinder);
    return machine->unwinder;
}

void pd_unwinder_forget_sites(pd_unwinder *unwinder) {
    if (!unwinder) return;
    free(unwinder->sites);
    unwinder->sites = NULL;
}

void pd_unwinder_free(pd_unwinder *unwinder) {
    if (!unwinder) return;
    free(unwinder->sites);
    pd_map_free(&unwinder->module_numbers);
    pd_map_free(&unwinder->rules_by_place);
    pd_names_free(&unwinder->rules);
    pd_unwind_indexes_free(&unwinder->indexes);
    pd_buffer_free(&unwinder->rule);
    pd_array_free(&unwinder->chain);
    pd_array_free(&unwinder->shortened);
    free(unwinder);
}

typedef struct {
    pd_unwind_files files;
    pd_machine *machine;
    pd_module *module;
} module_files;

static const pd_symbol_file *find_file_with(const pd_unwind_files *files, const char *section) {
    const module_files *self = (const module_files *)files;
    return pd_module_file_with(self->machine, self->module, section);
}

static module_files files_of(pd_machine *machine, pd_module *module, const pd_symbol_file *image) {
    pd_unwind_files files = {&machine->reads, image, &machine->unwinder->indexes, find_file_with};
    return (module_files){files, machine, module};
}

/* A module whose names are in the recording has not had its binary looked for. */
static const pd_symbol_file *image_of(pd_machine *machine, pd_module *module) {
    if (module->image || !module->list || module->kind != PD_MODULE_FILE) return module->image;
    const pd_symbol_file *file = pd_module_file_with(machine, module, ".text");
    return file && !file->is_debug_only ? file : NULL;
}

pd_step pd_find_function_start(pd_machine *machine, pd_module *module, pd_frame *frame) {
    if (frame->symbol || !module->image || module->kind != PD_MODULE_FILE) return PD_STEP_CONTINUE;
    if (!pd_machine_unwinder(machine)) return PD_STEP_FAILED;
    module_files own = files_of(machine, module, module->image);
    frame->has_function_start =
        pd_offset_into_table_entry(&own.files, frame->binary_offset, &frame->symbol_offset);
    return pd_reads_outcome(&machine->reads);
}

pd_step pd_find_call_of_site(pd_machine *machine, pd_site *site) {
    if (site->has_call || site->kind < PD_SITE_IS_UNVERIFIED) return PD_STEP_CONTINUE;
    module_files own = files_of(machine, site->module, image_of(machine, site->module));
    if (own.files.image) {
        site->call = pd_call_at(&own.files, machine->unwinder->processor, site->offset,
                                site->key & PD_KEY_CALLER);
    }
    pd_step step = pd_reads_outcome(&machine->reads);
    site->has_call = step == PD_STEP_CONTINUE;
    return site->has_call ? pd_note_site(machine, site) : step;
}

/* A return address at the very start of a function belongs to the function before, unless it is one
 * of those that are entered by a return. */
static bool name_place(pd_machine *machine, const pd_change *mapping, const pd_site *site,
                       pd_code_place *place) {
    for (uint64_t back = 0; back <= place->is_return_address; back++) {
        pd_frame frame = {.address = site->address - back, .binary_offset = site->offset - back};
        if (!pd_module_name_frame(site->module, machine->kernel, mapping, &frame,
                                  &machine->arena)) {
            return false;
        }
        place->function = frame.symbol ? frame.symbol->name : (pd_bytes){0};
        place->into_function = frame.symbol_offset + back;
        if (frame.symbol && (frame.symbol_offset || pd_is_entered_by_return(frame.symbol))) break;
    }
    return true;
}

/* Code that is generated at run time cannot be seen, and seldom has tables. */
static void draft_for_generated_code(const pd_code_place *place, pd_rule_draft *draft) {
    if (!place->is_return_address && place->function.size && place->into_function == 0) {
        pd_draft_entry_rule(place->processor, PD_RULE_INFERRED, draft);
    } else {
        pd_draft_frame_pointer_rule(place->processor, draft);
    }
}

/* Every rule that unwinding uses comes from here. It is left in the unwinder's `rule`. */
static pd_step work_out_rule(pd_machine *machine, const pd_change *mapping, const pd_site *site,
                             const pd_symbol_file *image) {
    pd_unwinder *unwinder = machine->unwinder;
    pd_code_place place = {unwinder->processor, site->offset, site->key & PD_KEY_CALLER};
    pd_rule_draft draft = {0};
    if (site->kind >= PD_SITE_IS_GENERATED && !name_place(machine, mapping, site, &place)) {
        return PD_STEP_FAILED;
    }
    if (site->kind == PD_SITE_IS_GENERATED) {
        if (!pd_draft_jit_rule(site->module->list, &machine->reads, &place, &draft)) {
            draft_for_generated_code(&place, &draft);
        }
    } else if (site->kind > PD_SITE_IS_GENERATED) {
        module_files own = files_of(machine, site->module, image);
        place.is_generated = pd_binary_holds_jit_code(&site->module->binary);
        pd_draft_rule(&own.files, &place, &draft);
    } else if (site->kind == PD_SITE_LACKS_BINARY &&
               pd_bytes_start_with(site->module->binary.path, PD_LITERAL("[vdso"))) {
        pd_infer_vdso_rule(&place, &draft);
    }
    pd_finish_rule(&draft, &unwinder->rule);
    return unwinder->rule.failed ? PD_STEP_FAILED : pd_reads_outcome(&machine->reads);
}

/* 0 for a place whose rule is not kept, since it takes no reading or may change with time. */
static uint64_t key_of_place(pd_machine *machine, const pd_site *site) {
    pd_unwinder *unwinder = machine->unwinder;
    if (unwinder->generation != machine->generation) pd_map_clear(&unwinder->rules_by_place);
    unwinder->generation = machine->generation;
    if (site->kind < PD_SITE_IS_UNVERIFIED || site->offset >> PLACE_OFFSET_BITS) return 0;
    pd_map *numbers = &unwinder->module_numbers;
    uint64_t number = pd_map_get(numbers, (uintptr_t)site->module);
    if (!number) {
        number = numbers->count + 1;
        if (number >= MOST_MODULES ||
            !pd_map_set(numbers, (uintptr_t)site->module, (uint32_t)number)) {
            return 0;
        }
    }
    return (number << PLACE_OFFSET_BITS | site->offset) << 1 | !!(site->key & PD_KEY_CALLER);
}

static pd_step find_rule(pd_machine *machine, const pd_change *mapping, const pd_symbol_file *image,
                         pd_site *site) {
    pd_unwinder *unwinder = machine->unwinder;
    uint64_t key = key_of_place(machine, site);
    uint32_t number = key ? pd_map_get(&unwinder->rules_by_place, key) : 0;
    if (!number) {
        pd_step step = work_out_rule(machine, mapping, site, image);
        if (step != PD_STEP_CONTINUE) return step;
        const pd_name *rule = pd_names_intern(&unwinder->rules, pd_buffer_bytes(&unwinder->rule));
        if (!rule) return PD_STEP_FAILED;
        number = rule->index + 1;
        if (key && !pd_map_set(&unwinder->rules_by_place, key, number)) return PD_STEP_FAILED;
    }
    site->rule = (const pd_rule *)unwinder->rules.all.items[number - 1]->text.data;
    return PD_STEP_CONTINUE;
}

static bool is_near_cfa(const pd_recovery *recovery) {
    return recovery->kind == PD_AT_CFA_OFFSET && recovery->offset < 0 &&
           recovery->offset >= INT16_MIN;
}

static void plan_shortcut(const pd_processor *processor, pd_site *site) {
    const pd_rule *rule = site->rule;
    const pd_recovery *return_address = pd_rule_recovery_of(rule, rule->return_column);
    const pd_recovery *fp = pd_rule_recovery_of(rule, processor->fp);
    bool is_common = site->kind == PD_SITE_IS_IN_BINARY && rule->kind == PD_RULE_EXACT &&
                     !rule->start && rule->cfa.kind == PD_IS_REGISTER_OFFSET && return_address &&
                     is_near_cfa(return_address) && (!fp || is_near_cfa(fp)) &&
                     !pd_rule_recovery_of(rule, processor->sp);
    if (!is_common) return;
    site->cfa_offset = rule->cfa.offset;
    site->return_offset = (int16_t)return_address->offset;
    site->fp_offset = (int16_t)(fp ? fp->offset : 0);
    if (rule->cfa.source == processor->sp) site->shortcut = PD_SHORTCUT_FROM_SP;
    if (rule->cfa.source == processor->fp) site->shortcut = PD_SHORTCUT_FROM_FP;
}

static pd_site_kind kind_of_site(const pd_module *module, const pd_symbol_file *image) {
    if (module->binary.is_jit && !image) return PD_SITE_IS_GENERATED;
    if (!image) return PD_SITE_LACKS_BINARY;
    return module->unverified == image ? PD_SITE_IS_UNVERIFIED : PD_SITE_IS_IN_BINARY;
}

pd_step pd_fill_site(pd_machine *machine, const pd_view *view, uint32_t key, uint64_t address,
                     pd_site *slot) {
    pd_site site = {address, key};
    const pd_change *mapping = NULL;
    const pd_symbol_file *image = NULL;
    if (!pd_view_find(machine, *view, address - !!(key & PD_KEY_CALLER), &mapping)) {
        return PD_STEP_FAILED;
    }
    if (mapping && !mapping->is_data) {
        site.module = mapping->module;
        site.offset = address - mapping->start + mapping->file_offset;
        pd_step step = pd_machine_prepare_module(machine, site.module, true);
        if (step != PD_STEP_CONTINUE) return step;
        if (!pd_recall_site(&site)) {
            image = image_of(machine, site.module);
            site.kind = (uint8_t)kind_of_site(site.module, image);
        }
    }
    pd_step step = site.rule ? PD_STEP_CONTINUE : find_rule(machine, mapping, image, &site);
    if (step == PD_STEP_CONTINUE) step = pd_note_site(machine, &site);
    if (step != PD_STEP_CONTINUE) return step;
    plan_shortcut(machine->unwinder->processor, &site);
    *slot = site;
    return PD_STEP_CONTINUE;
}
