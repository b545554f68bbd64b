#include "analysis/groups/question.h"

#include "base/cursor.h"
#include "base/document.h"
#include "query/compare.h"
#include "query/suggest.h"

static const char *const role_names[] = {"by", "sum", "stats"};

bool pd_group_question_parse(pd_group_question *question, const pd_group_options *options,
                             pd_problem *error) {
    question->options = *options;
    for (pd_group_role role = 0; role < PD_GROUP_ROLE_COUNT; role++) {
        pd_cursor rest =
            pd_cursor_over(pd_arena_copy(&question->arena, options->paths[role]), false);
        question->options.paths[role] = (pd_bytes){0};
        while (rest.left) {
            if (question->counts[role] == PD_MAX_GROUP_PATHS) {
                return pd_fail(error, "bad-query", PD_NO_OFFSET, "%s can have at most %d fields.",
                               role_names[role], PD_MAX_GROUP_PATHS);
            }
            pd_path *path = &question->columns[role][question->counts[role]++].path;
            if (!pd_path_parse(path, pd_take_string(&rest), &question->arena, error)) return false;
            path->list = role_names[role];
        }
    }
    return !question->arena.failed || pd_fail_out_of_memory(error);
}

void pd_group_question_free(pd_group_question *question) {
    for (size_t i = 0; i < question->counts[PD_GROUP_BY]; i++) {
        pd_names_free(&question->columns[PD_GROUP_BY][i].labelled);
    }
    pd_arena_free(&question->arena);
}

static const pd_field *field_at(const pd_bound_path *bound, size_t step) {
    return &bound->steps[step].siblings[bound->steps[step].position];
}

/* Returns what is wrong with the field for this role, as the end of a sentence, or NULL. */
static const char *bind_column(pd_group_question *question, pd_group_role role, const pd_path *path,
                               pd_trace *trace, const pd_shape *shape, pd_bound_column *column) {
    pd_bound_path bound = role == PD_GROUP_BY && question->options.with_labels
                              ? pd_bind_labelled(path, trace, shape, &question->arena)
                              : pd_bind_path(path, shape, &question->arena);
    *column = (pd_bound_column){.array_step = -1};
    if (!bound.schema) return NULL;
    if (bound.kind == PD_KIND_STRUCT) return "a struct; name one of its members after a dot";
    if (bound.pick == PD_PICK_FUNCTION && !trace->kernel_namer)
        return "unknown without kernel symbols; give the recording machine's kallsyms";
    if (role != PD_GROUP_BY && pd_kind_has_bytes(bound.kind))
        return "not a number, so it has no sum and no percentiles";
    /* A length, or a label of the format's own, is one value for a whole array. */
    bool is_one_for_all =
        bound.pick == PD_PICK_LENGTH || (bound.label && bound.label != &pd_errno_label);
    for (int i = 0; role == PD_GROUP_BY && i < bound.step_count - is_one_for_all; i++) {
        if (!field_at(&bound, (size_t)i)->is_array || bound.steps[i].element != PD_EVERY_ELEMENT)
            continue;
        if (column->array_step >= 0)
            return "in an array of arrays; choose an element, as in a[0].b";
        column->array_step = i;
    }
    column->path = bound;
    return NULL;
}

pd_bound_column pd_group_bind(pd_group_question *question, pd_group_role role, size_t position,
                              pd_trace *trace, const pd_shape *shape) {
    pd_group_column *column = &question->columns[role][position];
    pd_bound_column bound;
    bind_column(question, role, &column->path, trace, shape, &bound);
    if (!bound.path.schema) return bound;
    pd_kind kind = bound.path.kind;
    pd_attribute attribute = pd_bound_path_attribute(&bound.path);
    bool is_hex = field_at(&bound.path, bound.path.step_count - 1U)->style == PD_STYLE_HEX ||
                  attribute == PD_ATTRIBUTE_IP || attribute == PD_ATTRIBUTE_KEYWORD;
    column->has_wide |= kind == PD_KIND_I64 || kind == PD_KIND_U64;
    column->has_floats |= pd_kind_is_float(kind);
    if (bound.path.label) {
        question->arena.failed |= !pd_names_intern(&column->labelled, shape->name);
        column->has_unnamed_code |= bound.path.label->names_code && !trace->kernel_namer;
    }
    if (pd_kind_is_integer(kind)) {
        *(is_hex && bound.path.pick == PD_PICK_VALUES ? &column->has_hex : &column->has_decimal) =
            true;
    }
    return bound;
}

static bool check_path(pd_group_question *question, pd_group_role role, const pd_path *path,
                       pd_trace *trace, pd_problem *error) {
    const char *fault = NULL;
    for (size_t i = 0; i < trace->shapes.count; i++) {
        pd_bound_column column;
        const char *found =
            bind_column(question, role, path, trace, trace->shapes.items[i], &column);
        if (column.path.schema) return true;
        if (found) fault = found;
    }
    if (question->arena.failed) return pd_fail_out_of_memory(error);
    if (fault) return pd_fail_wrong_type(path, fault, error);
    return !trace->shapes.count || pd_fail_unknown_field(trace, path, error);
}

bool pd_group_question_check(pd_group_question *question, pd_trace *trace, pd_problem *error) {
    for (pd_group_role role = 0; role < PD_GROUP_ROLE_COUNT; role++) {
        for (size_t i = 0; i < question->counts[role]; i++) {
            if (!check_path(question, role, &question->columns[role][i].path, trace, error))
                return false;
        }
    }
    return true;
}

void pd_group_question_warn(const pd_group_question *question, pd_warnings *warnings) {
    for (size_t i = 0; i < question->counts[PD_GROUP_BY]; i++) {
        const pd_group_column *column = &question->columns[PD_GROUP_BY][i];
        if (!column->has_unnamed_code) continue;
        pd_warn(warnings, "symbols-missing", 1, PD_NO_OFFSET,
                "%.*s has addresses in place of the kernel's function names. Give the recording "
                "machine's kallsyms to name them.",
                PD_BYTES_ARGS(column->path.source));
    }
}

static void describe_column(const pd_group_column *column, pd_buffer *doc) {
    pd_doc_begin_object(doc, NULL);
    pd_doc_bool(doc, "isWide", column->has_wide);
    pd_doc_bool(doc, "isHex", column->has_hex && !column->has_decimal);
    pd_doc_bool(doc, "isAttribute", column->path.is_attribute);
    pd_doc_begin_array(doc, "steps");
    for (size_t i = 0; i < column->path.step_count; i++) {
        const pd_path_step *step = &column->path.steps[i];
        pd_doc_begin_array(doc, NULL);
        pd_doc_text(doc, NULL, step->name);
        if (step->element != PD_EVERY_ELEMENT) pd_doc_number(doc, NULL, step->element);
        pd_doc_end_array(doc);
    }
    pd_doc_end_array(doc);
    pd_doc_begin_array(doc, "labelled");
    for (size_t i = 0; i < column->labelled.all.count; i++) {
        pd_doc_text(doc, NULL, column->labelled.all.items[i]->text);
    }
    pd_doc_end_array(doc);
    pd_doc_end_object(doc);
}

void pd_group_question_describe(const pd_group_question *question, pd_buffer *doc) {
    for (pd_group_role role = 0; role < PD_GROUP_ROLE_COUNT; role++) {
        pd_doc_begin_array(doc, role_names[role]);
        for (size_t i = 0; i < question->counts[role]; i++) {
            describe_column(&question->columns[role][i], doc);
        }
        pd_doc_end_array(doc);
    }
}
