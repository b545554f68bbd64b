#include "query/possible_text.h"

#include "query/compare.h"

#include <stdio.h>

/* ESTABLISHED for TCP_ESTABLISHED, and GFP_ZERO for __GFP_ZERO. */
static pd_bytes without_prefix(pd_bytes word) {
    size_t start = 0;
    while (start < word.size && word.data[start] != '_') start++;
    while (start < word.size && word.data[start] == '_') start++;
    if (start == word.size) return word;
    return (pd_bytes){word.data + start, word.size - start};
}

static void meet_word(pd_spelling *spelling, pd_bytes word) {
    pd_text_trial *trial = (pd_text_trial *)spelling;
    if (word.size == 0) return;
    if (!pd_bytes_equal(word, trial->nearest.wanted))
        pd_nearest_offer(&trial->nearest, word, without_prefix(word));
    size_t size = strlen(trial->examples);
    if (size + word.size + sizeof ", " > sizeof trial->examples) return;
    (void)snprintf(trial->examples + size, sizeof trial->examples - size, "%s%.*s",
                   size ? ", " : "", PD_BYTES_ARGS(word));
}

static pd_bytes without_outer_stars(pd_bytes glob) {
    while (glob.size && glob.data[0] == '*') glob = (pd_bytes){glob.data + 1, glob.size - 1};
    while (glob.size && glob.data[glob.size - 1] == '*') glob.size--;
    return glob;
}

void pd_text_trial_start(pd_text_trial *trial, const pd_comparison *comparison,
                         const pd_trace *trace) {
    *trial = (pd_text_trial){.comparison = comparison, .trace = trace};
    if (comparison->literal.type != PD_IS_TEXT) return;
    pd_bytes text = comparison->literal.bytes;
    bool is_glob = comparison->op == PD_OP_GLOB;
    trial->spelling.meet_word = meet_word;
    trial->start = pd_spelling_start(&trial->spelling, text, is_glob);
    trial->nearest = pd_nearest_to(is_glob ? without_outer_stars(text) : text);
}

static bool may_be_written(pd_text_trial *trial, pd_kind kind) {
    if (kind < PD_KIND_BYTES || kind > PD_KIND_IP) return true;
    pd_spelling spelling = trial->spelling;
    pd_pattern_places from = trial->start;
    if (kind == PD_KIND_IP) {
        trial->form = "It holds an IP address, which is written as 192.0.2.1 or 2001:db8::1.";
        pd_spelling_ignore_case(&spelling);
        from |= pd_spell_ipv4(&spelling, from) | pd_spell_ipv6(&spelling, from);
    } else if (kind == PD_KIND_BYTES) {
        trial->form = "It holds bytes, which are written as \"de ad\".";
        from |= pd_spell_run(&spelling, from, PD_HEX_DIGITS " ");
    } else {
        trial->form = "It holds a UUID.";
        from |= pd_spell_run(&spelling, from, PD_HEX_DIGITS "-");
    }
    return from & spelling.end;
}

static const char *form_of(const pd_label *label, bool has_namer) {
    if (!label->names_code) return "`json --labels` shows what its labels are like.";
    return has_namer ? "Its label has an offset, so add .function after the field's name."
                     : "It is only an address without kernel symbols; give the recording "
                       "machine's kallsyms.";
}

bool pd_text_is_possible(pd_text_trial *trial, const pd_bound_path *bound) {
    if (trial->comparison->literal.type != PD_IS_TEXT || bound->kind == PD_KIND_VARIANT)
        return true;
    const pd_label *label = bound->label;
    if (!label) return may_be_written(trial, bound->kind);
    pd_kind kind = pd_bound_path_unlabelled(bound).kind;
    if (pd_kind_has_bytes(kind) && may_be_written(trial, kind)) return true;
    if (label == trial->last_label) return false;
    bool has_namer = trial->trace->kernel_namer;
    trial->last_label = label;
    trial->form = form_of(label, has_namer);
    trial->examples[0] = 0;
    trial->spelling.example = NULL;
    return label->spell(label, &trial->spelling, trial->start, has_namer) & trial->spelling.end;
}

bool pd_fail_impossible_text(const pd_text_trial *trial, pd_problem *error) {
    const pd_comparison *comparison = trial->comparison;
    pd_bytes text = comparison->literal.bytes;
    text.size = PD_MIN(text.size, PD_NEAREST_MAX_LENGTH);
    char advice[sizeof trial->examples + 160];
    if (trial->nearest.advice[0]) {
        (void)snprintf(advice, sizeof advice, "%s", trial->nearest.advice);
    } else if (trial->spelling.example) {
        (void)snprintf(advice, sizeof advice, " Its labels are written as %s.",
                       trial->spelling.example);
    } else if (trial->examples[0]) {
        (void)snprintf(advice, sizeof advice, " Its labels have words such as %s.",
                       trial->examples);
    } else {
        (void)snprintf(advice, sizeof advice, " %s", trial->form);
    }
    const pd_path *path = &comparison->path;
    return pd_fail(error, "bad-query", path->position, "Column %u: %.*s can never %s \"%.*s\".%s",
                   path->position + 1, PD_BYTES_ARGS(path->source),
                   comparison->op == PD_OP_GLOB ? "match" : "be", PD_BYTES_ARGS(text), advice);
}
