/* A perf_mem_data_src, in the words of perf's mem-events.c. */
#include "base/digits.h"
#include "output/script/state.h"

#define NAMES(...)                                                                                 \
    (const char *const[]) {                                                                        \
        __VA_ARGS__, NULL                                                                          \
    }

static unsigned bits(uint64_t word, unsigned first, unsigned count) {
    return (unsigned)(word >> first) & ((1U << count) - 1);
}

static const char *lowest(unsigned set, const char *const *names, const char *otherwise) {
    for (; *names; names++, set >>= 1) {
        if (set & 1) return *names;
    }
    return otherwise;
}

static void add_each(unsigned set, const char *const *names, pd_buffer *out) {
    if (set == 0) pd_buffer_add_text(out, "N/A");
    for (; set; names++, set >>= 1) {
        if (!(set & 1)) continue;
        pd_buffer_add_text(out, *names);
        if (set > 1) pd_buffer_add_text(out, " or ");
    }
}

static void add_level(uint64_t source, pd_buffer *out) {
    static const char *const levels[] = {
        NULL,   "L1",       "L2",  "L3",  "L4",        "L2 MHB",  "Memory-side Cache",
        "L0",   "Uncached", "CXL", "I/O", "Any cache", "LFB/MAB", "RAM",
        "PMEM", NULL};
    static const char *const hops[8] = {NULL, "core, same node ", "node, same socket ",
                                        "socket, same board ", "board "};
    const char *level = levels[bits(source, 33, 4)];
    unsigned old_levels = bits(source, 8, 11);
    if (level) {
        if (bits(source, 37, 1)) pd_buffer_add_text(out, "Remote ");
        if (hops[bits(source, 43, 3)]) pd_buffer_add_text(out, hops[bits(source, 43, 3)]);
        pd_buffer_add_text(out, level);
    } else {
        add_each(old_levels,
                 NAMES("L1", "LFB/MAB", "L2", "L3", "Local RAM", "Remote RAM (1 hop)",
                       "Remote RAM (2 hops)", "Remote Cache (1 hop)", "Remote Cache (2 hops)",
                       "I/O", "Uncached"),
                 out);
    }
    if (level || old_levels) {
        pd_buffer_add_text(out, lowest(bits(source, 6, 2), NAMES(" hit", " miss"), " "));
    }
}

void pd_script_add_data_source(pd_script *script, uint64_t source) {
    pd_buffer *out = &script->job->out;
    size_t start = out->size;
    pd_buffer_fill(out, ' ', 16 - pd_hex_width(source));
    pd_buffer_add_hex(out, source);
    pd_buffer_add_text(out, " |OP ");
    pd_buffer_add_text(
        out, lowest(bits(source, 0, 5), NAMES("N/A", "LOAD", "STORE", "PFETCH", "EXEC"), "No"));
    pd_buffer_add_text(out, "|LVL ");
    add_level(source, out);
    pd_buffer_add_text(out, "|SNP ");
    add_each(bits(source, 19, 5) | bits(source, 38, 2) << 5,
             NAMES("N/A", "None", "Hit", "Miss", "HitM", "Fwd", "Peer"), out);
    pd_buffer_add_text(out, "|TLB ");
    add_each(bits(source, 26, 1) | bits(source, 29, 4) << 1,
             NAMES("N/A", "L1", "L2", "Walker", "Fault"), out);
    if (bits(source, 27, 1)) pd_buffer_add_text(out, " hit");
    if (bits(source, 28, 1)) pd_buffer_add_text(out, " miss");
    pd_buffer_add_text(out, "|LCK ");
    pd_buffer_add_text(out, lowest(bits(source, 24, 2), NAMES("N/A", "Yes"), "No"));
    static const char *const blocks[] = {" N/A", " Data", " Addr", " Data Addr"};
    pd_buffer_add_text(out, "|BLK ");
    pd_buffer_add_text(out, blocks[bits(source, 40, 1) ? 0 : bits(source, 41, 2)]);
    /* The column grows to the widest text so far. */
    script->data_source_width = PD_MAX(script->data_source_width, out->size - start);
    pd_buffer_fill(out, ' ', script->data_source_width - (out->size - start));
}
