/* The machine's internal state, for the code that fills it. Each function that returns a bool or a
 * pointer gives false or NULL when out of memory. */
#ifndef PD_MACHINE_STATE_H
#define PD_MACHINE_STATE_H

#include "base/recent.h"
#include "machine/files/debug_files.h"
#include "machine/files/directory.h"
#include "machine/files/search.h"
#include "machine/stacks/places.h"

#define PD_KERNEL_PATH "[kernel.kallsyms]"

typedef struct pd_unwinder pd_unwinder;
typedef struct pd_answers pd_answers;

/* How the processor's count of cycles becomes the recording's time. All zeros when unknown. */
typedef struct {
    uint64_t shift;
    uint64_t factor;
    uint64_t zero;
    /* A counter of under 64 bits counts on from `base`. For any other, `mask` is 0. */
    uint64_t base;
    uint64_t mask;
} pd_cycle_clock;

typedef enum { PD_SURVEY_NONE, PD_SURVEY_START, PD_SURVEY_WHOLE } pd_survey_extent;

typedef struct {
    pd_space space;
    bool has_exited;    /* Its first thread has exited. */
    uint64_t exit_time; /* When the last of its threads exited. */
} pd_process;

struct pd_machine {
    pd_kernel_namer namer;
    pd_trace *trace;
    pd_arena arena;
    pd_bytes hostname;
    pd_bytes os_release;
    /* simpleperf has already moved each return address back into its call. */
    bool chains_hold_calls;
    pd_host host;
    pd_cycle_clock cycle_clock;
    bool has_jitdumps;   /* A process has mapped one, or the user has brought one. */
    uint64_t first_time; /* The earliest time of any change or stack, or 0. */

    pd_names module_keys; /* A key's index is its module's. */
    PD_ARRAY(pd_module *) modules;
    pd_buffer scratch;
    pd_module *kernel;
    uint64_t kernel_start;
    uint64_t kernel_end;

    /* Has kernel modules and generated code. Any other address is the kernel's own. */
    pd_space kernel_space;
    PD_ARRAY(pd_process) processes;
    pd_map process_by_pid;
    uint32_t change_count;
    uint64_t highest_user_address;

    PD_ARRAY(pd_symbol_file *) files;
    pd_directory files_by_key;
    pd_directory modules_by_key;
    size_t folder_count; /* The number of folders that the user gave. */
    pd_bytes first_folder;
    uint32_t revision;   /* Rises when the user adds symbols. */
    uint32_t generation; /* Rises then too, and whenever else modules must choose files again. */
    pd_module *wanted;   /* Until the search for its symbols is over. */
    pd_debug_wants debug_wants;
    pd_reads reads;
    pd_search search;
    struct {
        pd_survey_extent wanted;
        pd_survey_extent done;
        uint32_t sample_count;
        uint64_t recent[1021]; /* Hashes of return addresses that have been noted. */
    } survey;

    pd_places places;
    pd_recent cache; /* Of frames: see stacks/symbolize.c. */
    uint64_t latest_lookup;
    bool is_cache_stale;
    pd_unwinder *unwinder; /* NULL until a stack needs it. */

    pd_answers *answers; /* Where lookups are being noted; usually NULL. */
    /* Those that have seen all that is cached; or NULL. It is only compared. */
    const pd_answers *cache_witness;

    pd_tally *tally; /* The tally of the pass that is running, or else the one below. */
    pd_tally tally_of_single_events;
    pd_tally tally_of_fullest_pass;
};

static inline void pd_machine_note_time(pd_machine *machine, uint64_t time) {
    if (time - 1 < machine->first_time - 1) machine->first_time = time;
}

/* NULL for a process with no records. */
static inline pd_process *pd_machine_process(const pd_machine *machine, int32_t pid) {
    uint32_t number = pd_map_get(&machine->process_by_pid, (uint32_t)pid);
    return number ? &machine->processes.items[number - 1] : NULL;
}

static inline pd_space *pd_machine_process_space(const pd_machine *machine, int32_t pid) {
    pd_process *process = pd_machine_process(machine, pid);
    return process ? &process->space : NULL;
}

/* The one module with this path, build id and inode. */
pd_module *pd_machine_module(pd_machine *machine, pd_bytes path, pd_build_id build_id,
                             uint64_t inode);
/* For the mappings of `path` that carry no build id of their own. */
bool pd_machine_note_build_id(pd_machine *machine, pd_bytes path, pd_build_id build_id);
/* Whether the recording itself has this build id, as far as it has been read. */
bool pd_machine_records_build_id(const pd_machine *machine, const pd_build_id *id);
bool pd_machine_change_process(pd_machine *machine, int32_t pid, pd_change change);
bool pd_machine_change_kernel(pd_machine *machine, pd_change change);
void pd_machine_note_exit(pd_machine *machine, int32_t pid, int32_t tid, uint64_t time);

/* Each time is 0 if it is outside what has been read of the recording. */
typedef struct {
    uint64_t start;
    uint64_t end;
} pd_process_life;

pd_process_life pd_machine_process_life(const pd_machine *machine, int32_t pid);

/* files/files.c */

/* Counts a folder of the user's, and has each binary that lacks symbols asked for again. */
bool pd_machine_note_folder(pd_machine *machine, pd_bytes name);
/* Finishes the file's table, and owns the file even when it fails. */
bool pd_machine_add_file(pd_machine *machine, pd_symbol_file *file);
/* Returns an earlier file with the same contents as this ELF file, judged by its identity alone, or
 * NULL. */
const pd_symbol_file *pd_machine_find_twin(const pd_machine *machine, const pd_symbol_file *file);
/* Offers the modules what one file of the user's has added, and describes what became of it. */
void pd_machine_apply_files(pd_machine *machine, size_t first_file, pd_buffer *doc);
/* Gives the module its build id and its files. The kernel must get its own before its modules. */
void pd_machine_bind(pd_machine *machine, pd_module *module);
/* Whether the host might find a better file than those it has. */
bool pd_module_needs_search(const pd_module *module);
/* Makes each module choose its files again, and ask again if it lacks symbols. */
void pd_machine_seek_again(pd_machine *machine);

/* files/choice.c */

/* Whether the file has the module's build id or name, whatever else the recording shows. */
bool pd_is_candidate(const pd_machine *machine, const pd_module *module,
                     const pd_symbol_file *file);
void pd_choose_files(const pd_machine *machine, pd_module *module);
/* Among the files that are loaded, one that is certainly the module's and has the section. */
const pd_symbol_file *pd_choose_file_with(const pd_machine *machine, const pd_module *module,
                                          const char *section);
/* Whether the running kernel is the one that was recorded. */
bool pd_machine_runs_recorded_kernel(const pd_machine *machine);

/* files/survey.c */

bool pd_machine_note_callers(pd_machine *machine, const pd_event *event);
/* Whether the survey has yet to reach this extent. If so, the next survey does. */
bool pd_machine_needs_survey(pd_machine *machine, pd_survey_extent extent);

/* stacks/tally.c */

/* Returns the tally that warnings are based on, or NULL if no stack was resolved since symbols were
 * last added. */
const pd_tally *pd_machine_fullest_tally(const pd_machine *machine);

/* files/warnings.c and stacks/warning_of_unnamed.c */

/* Says why the module may not use the file, if it may not. */
void pd_warn_of_refusal(const pd_machine *machine, const pd_module *module,
                        const pd_symbol_file *file, pd_warnings *warnings);
/* True if it warned of a binary whose symbols could be brought. */
bool pd_warn_of_unnamed(const pd_machine *machine, const pd_tally *tally, pd_warnings *warnings);
/* Whether the module is one of those. */
bool pd_machine_misses_names(const pd_machine *machine, const pd_module *module);

#endif
