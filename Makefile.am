# One non-recursive build. Each folder lists its own files in a build.am.

AM_CPPFLAGS = -D_GNU_SOURCE -D_FILE_OFFSET_BITS=64 -I$(srcdir)/src -I$(srcdir) -I$(builddir) \
	$(PROTOBUF_C_CFLAGS) $(YAML_CFLAGS) $(NCURSES_CFLAGS) $(CMOCKA_CFLAGS) $(VTERM_CFLAGS)
# Clang would fuse a*b + c on ARM, and sizes that are computed in floats could then differ between machines.
AM_CFLAGS = -std=c11 -ffp-contract=off $(WARNINGS)
ARFLAGS = cr

# libcore is everything that needs no terminal; libui is the editor.
noinst_LIBRARIES = libcore.a libui.a
libcore_a_SOURCES =
nodist_libcore_a_SOURCES =
libui_a_SOURCES =
CORE_LIBS = libcore.a $(PROTOBUF_C_LIBS) $(YAML_LIBS)

bin_PROGRAMS =
noinst_PROGRAMS =
EXTRA_PROGRAMS =
check_PROGRAMS =
check_LIBRARIES =
TESTS =
BUILT_SOURCES =
CLEANFILES =
EXTRA_DIST = dev README.md docs

# What a test program links, and where it finds the sources, the program and the compiler.
LDADD = $(check_LIBRARIES) $(CORE_LIBS) $(CMOCKA_LIBS)
AM_TESTS_ENVIRONMENT = ONNXED_SOURCE='$(abs_srcdir)' ONNXED_BUILD='$(abs_builddir)' CC='$(CC)'; \
	export ONNXED_SOURCE ONNXED_BUILD CC;

include proto/build.am
include src/base/build.am
include src/dim/build.am
include src/graph/build.am
include src/file/build.am
include src/schema/build.am
include src/infer/build.am
include src/ops/build.am
include src/edit/build.am
include src/solve/build.am
include src/analyze/build.am
include src/draw/build.am
include src/rewrite/build.am
include src/table/build.am
include src/repair/build.am
include src/target/build.am
include src/document/build.am
include src/run/build.am
include src/report/build.am
include src/cli/build.am
include ui/build.am
include man/build.am

# The version is a flag of the compiler, whose change make would not notice.
VERSIONED_OBJECTS = src/cli/main.$(OBJEXT) tests/cli/test_usage.$(OBJEXT)
$(VERSIONED_OBJECTS): $(srcdir)/configure.ac

# The program's objects without the link, for a C library that the other libraries were not built for.
.PHONY: objects
objects: $(onnxed_OBJECTS) libui.a libcore.a

# This library uses libsupport, so it is listed before it.
check_LIBRARIES += librulecases.a
librulecases_a_SOURCES = tests/ops/cases.c tests/ops/cases.h

include tests/support/build.am
include samples/build.am
include tests/build.am
include tests/fuzz/build.am
include tests/bench/build.am
include tests/ui/build.am
