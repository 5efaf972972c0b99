AC_PREREQ([2.69])
AC_INIT([onnxed], [0.2.0])
AC_CONFIG_SRCDIR([src/base/arena.c])
AC_CONFIG_AUX_DIR([build-aux])
AM_INIT_AUTOMAKE([foreign subdir-objects tar-ustar -Wall])
AM_SILENT_RULES([yes])

AC_PROG_CC
AM_PROG_AR
AC_PROG_RANLIB
AC_SEARCH_LIBS([floor], [m])

PKG_CHECK_MODULES([NCURSES], [ncursesw])
PKG_CHECK_MODULES([PROTOBUF_C], [libprotobuf-c])
PKG_CHECK_MODULES([YAML], [yaml-0.1])
AC_SUBST([STATIC_LIBS], ["-Wl,-Bstatic $PROTOBUF_C_LIBS $YAML_LIBS $NCURSES_LIBS -Wl,-Bdynamic"])
AC_PATH_PROG([PROTOC_C], [protoc-c])
AS_IF([test -z "$PROTOC_C"], [AC_MSG_ERROR([protoc-c is missing: install protobuf-c-compiler])])

# Nothing of ONNX Runtime is needed to build: `run` looks for its library when it is used.
AC_SEARCH_LIBS([dlopen], [dl])
AC_ARG_WITH([onnxruntime],
    [AS_HELP_STRING([--with-onnxruntime=DIR], [let `onnxed run` prefer the ONNX Runtime in DIR/lib to Python's])])
ONNXRUNTIME_LIBDIR=
AS_CASE([$with_onnxruntime], ["" | yes | no], [], [
    for library in "$with_onnxruntime"/lib/libonnxruntime.so* "$with_onnxruntime"/lib64/libonnxruntime.so*; do
        AS_IF([test -f "$library"], [ONNXRUNTIME_LIBDIR=$(cd "${library%/*}" && pwd)])
    done
    AS_IF([test -z "$ONNXRUNTIME_LIBDIR"],
        [AC_MSG_ERROR([$with_onnxruntime has no lib/libonnxruntime.so: give another folder, or leave --with-onnxruntime out])])])
AC_SUBST([ONNXRUNTIME_LIBDIR])

# Only the tests need these.
PKG_CHECK_MODULES([CMOCKA], [cmocka], [], [AC_MSG_WARN([cmocka is missing: make check will not build])])
PKG_CHECK_MODULES([VTERM], [vterm], [], [AC_MSG_WARN([libvterm is missing: make check will not build])])

AC_ARG_ENABLE([werror], [AS_HELP_STRING([--enable-werror], [treat compiler warnings as errors])])
WARNINGS="-Wall -Wextra -Wpedantic -Wshadow -Wstrict-prototypes -Wmissing-prototypes -Wcast-qual"
# Tables leave their last, optional fields out.
WARNINGS="$WARNINGS -Wno-missing-field-initializers"
WARNINGS="$WARNINGS -Wwrite-strings -Wformat=2 -Wvla -Wundef -Wpointer-arith"
AS_IF([test "$enable_werror" = yes], [WARNINGS="$WARNINGS -Werror"])
AC_SUBST([WARNINGS])

AC_CONFIG_FILES([Makefile src/run/configured.h])
AC_OUTPUT
