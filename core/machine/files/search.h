/* Looks for the files that were wanted when PD_STEP_NEED_SYMBOLS was last given: in the user's
 * folders, among the host's own files, and then on debuginfod's servers. The host describes itself,
 * begins the search, and then does what each request says until the search is over. */
#ifndef PD_MACHINE_FILES_SEARCH_H
#define PD_MACHINE_FILES_SEARCH_H

#include "machine/files/debug_files.h"
#include "machine/files/folder_index.h"
#include "machine/machine.h"

typedef enum {
    PD_SEARCH_LOAD,      /* If the path is a regular file, load it as one that is sought. */
    PD_SEARCH_IDENTIFY,  /* If the path is a regular file, load it for PD_LOAD_BUILD_ID. */
    PD_SEARCH_LIST,      /* Give each name in the folder to pd_search_add_name(), sorted. */
    PD_SEARCH_LOAD_VDSO, /* Load the host's own vDSO as a file that is sought, named by the path. */
    /* As PD_SEARCH_LOAD, but a file that is absent is first downloaded. The path is in debuginfod's
     * cache, and ends as the URL does: with the build id and "executable" or "debuginfo". */
    PD_SEARCH_FETCH,
    PD_SEARCH_OVER,
    PD_SEARCH_OUT_OF_MEMORY,
} pd_search_action;

typedef struct {
    pd_search_action action;
    const char *path;
    pd_file_place place;
    /* A recording can name a file of /proc whose reading blocks. Those claim to be empty, so the
     * host leaves an empty file alone unless this is set. */
    bool may_be_empty;
} pd_search_request;

/* A machine's search. Only search.c uses the members. */
typedef struct {
    PD_ARRAY(pd_folder_index) folders;
    pd_map loaded; /* Hashes of a binary and a path that was loaded for it. */
    bool includes_host;
    bool includes_servers;
    /* What is sought once the machine's `wanted` module is done with; or NULL. */
    pd_debug_want *debug_want;
    size_t stage;       /* The next to give paths. */
    size_t file_count;  /* The machine's, when the binary last chose its files. */
    pd_build_id sought; /* The binary's build id when the search began. */
    pd_buffer paths;    /* The last stage's. */
    size_t paths_used;
    pd_search_request request;
} pd_search;

void pd_search_free(pd_search *search);

/* Adds a folder of the user's, so each binary that lacks symbols is asked for again. `name` is what
 * messages call it, and `path` is absolute. False when out of memory. */
bool pd_search_add_folder(pd_machine *machine, pd_bytes name, pd_bytes path);

/* False when the machine only waited for reads. */
bool pd_search_is_wanted(const pd_machine *machine);
void pd_search_begin(pd_machine *machine, bool includes_host);
/* Gives up for now. Whichever stack next needs one of the files asks for it again. */
void pd_search_postpone(pd_machine *machine);
/* The request lasts until the next call. */
const pd_search_request *pd_search_next(pd_machine *machine);
/* A link to a folder does not count as a folder, since links can form a loop. */
void pd_search_add_name(pd_machine *machine, pd_bytes name, bool is_folder);

/* The loader calls these for the file of the current request. */

/* The path of the recorded binary that it is for. */
pd_bytes pd_search_recorded_path(const pd_machine *machine);
/* Gives the build id that the file's path stands for, if any. */
pd_build_id pd_search_note_load(pd_machine *machine);
void pd_search_note_build_id(pd_machine *machine, pd_build_id id);

#endif
