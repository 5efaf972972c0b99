AC_PREREQ([2.69])
AC_INIT([onnxed], [0.1.0])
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
AC_PATH_PROG([PROTOC_C], [protoc-c])
AS_IF([test -z "$PROTOC_C"], [AC_MSG_ERROR([protoc-c is missing: install protobuf-c-compiler])])

# Only ONNX Runtime's header is needed here: its library is loaded when `run` is used.
AC_ARG_WITH([onnxruntime],
    [AS_HELP_STRING([--with-onnxruntime@<:@=DIR@:>@], [let `onnxed run` use ONNX Runtime @<:@if found@:>@])],
    [], [with_onnxruntime=check])
AS_CASE([$with_onnxruntime],
    [no], [runtime_prefixes=],
    [yes | check], [runtime_prefixes="$($PKG_CONFIG --variable=prefix libonnxruntime 2>/dev/null) /usr/local /usr"],
    [runtime_prefixes=$(cd "$with_onnxruntime" 2>/dev/null && pwd)])
AC_MSG_CHECKING([for ONNX Runtime])
runtime_found=no
for runtime_prefix in $runtime_prefixes; do
    for runtime_include in include/onnxruntime/core/session include/onnxruntime include; do
        AS_IF([test "$runtime_found" = no && test -f "$runtime_prefix/$runtime_include/onnxruntime_c_api.h"], [
            runtime_found=$runtime_prefix
            runtime_lib=$runtime_prefix/lib
            test -f "$runtime_prefix/lib64/libonnxruntime.so" && runtime_lib=$runtime_prefix/lib64
            ONNXRUNTIME_CFLAGS="-idirafter $runtime_prefix/$runtime_include"
            ONNXRUNTIME_DEFINE="@%:@define ONNXRUNTIME_LIBDIR \"$runtime_lib/\""])
    done
done
AC_MSG_RESULT([$runtime_found])
AS_CASE([$runtime_found/$with_onnxruntime],
    [no/no | no/check], [],
    [no/*], [AC_MSG_ERROR([onnxruntime_c_api.h is missing: give --with-onnxruntime the folder that has include/ and lib/])],
    [AC_SEARCH_LIBS([dlopen], [dl])])
AC_SUBST([ONNXRUNTIME_CFLAGS])
AC_SUBST([ONNXRUNTIME_DEFINE])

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

AC_CONFIG_FILES([Makefile src/run/found.h])
AC_OUTPUT
