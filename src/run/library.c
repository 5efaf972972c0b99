#include "run/library.h"

#include <dirent.h>
#include <dlfcn.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>

#include "base/text.h"
#include "run/api.h"
#include "run/python.h"

#define LIBRARY_NAME "libonnxruntime.so"

const char *library_source_text(LibrarySource source)
{
    static const char *const TEXTS[] = {[LIBRARY_FROM_VARIABLE] = "from ONNXED_ONNXRUNTIME",
                                        [LIBRARY_FROM_CONFIGURE] = "from the folder given to configure",
                                        [LIBRARY_FROM_PYTHON] = "from the Python on PATH",
                                        [LIBRARY_FROM_SYSTEM] = "from the system"};

    return TEXTS[source];
}

/* The plain name, or that with a version: libonnxruntime.so.1.26.0. */
static bool is_library_name(const char *name)
{
    if (!starts_with(name, LIBRARY_NAME))
        return false;
    const char *version = name + strlen(LIBRARY_NAME);
    return !version[strspn(version, ".0123456789")];
}

/* NULL if the folder has none. Packages that were installed over each other leave several versions. */
static const char *newest_in(Arena *arena, const char *folder)
{
    DIR *entries = opendir(folder);
    char newest[NAME_MAX + 1] = "";

    if (!entries)
        return NULL;
    for (const struct dirent *entry; (entry = readdir(entries));)
        if (is_library_name(entry->d_name) && strverscmp(entry->d_name, newest) > 0)
            memcpy(newest, entry->d_name, strlen(entry->d_name) + 1);
    closedir(entries);
    return newest[0] ? arena_format(arena, "%s/%s", folder, newest) : NULL;
}

RuntimeLibrary library_find(Arena *arena, const char *folder, const Progress *progress)
{
    const char *path = getenv("ONNXED_ONNXRUNTIME");

    if (path && path[0])
        return (RuntimeLibrary){LIBRARY_FROM_VARIABLE, path};
    path = newest_in(arena, folder);
    if (path)
        return (RuntimeLibrary){LIBRARY_FROM_CONFIGURE, path};
    PythonPackage package = python_find_runtime(arena, progress);
    if (!package.folder)
        return (RuntimeLibrary){LIBRARY_FROM_SYSTEM, NULL, package.absence};
    path = newest_in(arena, arena_format(arena, "%s/capi", package.folder));
    if (path)
        return (RuntimeLibrary){LIBRARY_FROM_PYTHON, path};
    return (RuntimeLibrary){
        LIBRARY_FROM_SYSTEM, NULL,
        arena_format(arena, "%s holds no " LIBRARY_NAME ", so upgrade it to 1.19 or later", package.folder)};
}

/* Distributions keep the plain name for their development packages, and old releases lack the other. */
static void *open_from_system(Arena *arena, const RuntimeLibrary *library)
{
    static const char *const NAMES[] = {LIBRARY_NAME ".1", LIBRARY_NAME};
    Text causes = {.arena = arena};

    for (int i = 0; i < COUNT_OF(NAMES); i++) {
        void *handle = dlopen(NAMES[i], RTLD_NOW);
        if (handle)
            return handle;
        text_format(&causes, "; %s", dlerror());
    }
    guard_fail("ONNX Runtime was not found: run 'pip install onnxruntime', or set ONNXED_ONNXRUNTIME to its "
               "library (%s%s)",
               library->python_note, text_string(&causes));
}

static _Noreturn void refuse(const RuntimeLibrary *library, const char *cause)
{
    guard_fail(
        "cannot load the ONNX Runtime %s: %s; set ONNXED_ONNXRUNTIME to the path of a working " LIBRARY_NAME
        "%s",
        library_source_text(library->source), cause,
        library->source == LIBRARY_FROM_VARIABLE ? ", or unset it" : "");
}

const OrtApiBase *library_load(Arena *arena, RuntimeLibrary *library)
{
    void *handle = library->path ? dlopen(library->path, RTLD_NOW) : open_from_system(arena, library);
    void *symbol = handle ? dlsym(handle, "OrtGetApiBase") : NULL;
    RuntimeEntry *entry = NULL;
    Dl_info file = {0};

    if (!symbol)
        refuse(library, dlerror());
    dladdr(symbol, &file);
    library->path = file.dli_fname;
    memcpy(&entry, &symbol, sizeof entry);
    const OrtApiBase *base = entry();
    if (!base->GetApi(RUNTIME_API_VERSION))
        refuse(library, arena_format(arena, "%s is release %s, and 1.%d or later is needed", library->path,
                                     base->GetVersionString(), RUNTIME_API_VERSION));
    return base;
}
