AC_PREREQ([2.69])
AC_INIT([mitibench], [0.1.0])
AC_CONFIG_SRCDIR([src/main.c])
AC_CONFIG_AUX_DIR([.aux])
AC_CONFIG_HEADERS([config.h])
AM_INIT_AUTOMAKE([1.14 foreign subdir-objects tar-ustar -Wall -Wno-portability])
AM_SILENT_RULES([yes])

AC_PROG_CC
AC_USE_SYSTEM_EXTENSIONS
AC_SYS_LARGEFILE
AM_PROG_AR
AC_PROG_RANLIB

PKG_CHECK_MODULES([CORE], [jansson >= 2.11 libpcre2-8 >= 10.34 gsl >= 2.5 expat libelf])
AC_SEARCH_LIBS([csv_parse], [csv], [], [AC_MSG_ERROR([libcsv is missing; ./bootstrap installs it])])
AC_SEARCH_LIBS([ZydisDecoderInit], [Zydis], [], [AC_MSG_ERROR([Zydis is missing; ./bootstrap installs it])])
AC_CHECK_FUNCS([ZydisDecoderDecodeBuffer])
PKG_CHECK_MODULES([CURSES], [ncursesw])
PKG_CHECK_MODULES([CMOCKA], [cmocka], [], [AC_MSG_WARN([cmocka is missing: make check needs it])])
AC_PATH_PROGS([PYTEST], [pytest-3 pytest], [pytest-3])

# The second build of the built-in loops. Both builds drop control-flow protection, which gcc
# refuses beside thunks, so that retpolines are all that differs.
AC_MSG_CHECKING([for the compiler's retpoline options])
saved_CFLAGS=$CFLAGS
RETPOLINE_CFLAGS=
for options in "-mindirect-branch=thunk -mindirect-branch-register" "-mretpoline"; do
  CFLAGS="$saved_CFLAGS -Werror -fcf-protection=none $options"
  AC_LINK_IFELSE([AC_LANG_SOURCE([[int main(void) { return 0; }]])], [RETPOLINE_CFLAGS=$options; break])
done
CFLAGS=$saved_CFLAGS
AC_MSG_RESULT([${RETPOLINE_CFLAGS:-none}])
AC_SUBST([RETPOLINE_CFLAGS])
AM_CONDITIONAL([HAVE_RETPOLINE], [test -n "$RETPOLINE_CFLAGS"])

# The program writes its own man page. A cross build cannot run it, and takes the release archive's copy.
AM_CONDITIONAL([CROSS_COMPILING], [test "$cross_compiling" = yes])
AM_CONDITIONAL([HAVE_MAN_PAGE], [test "$cross_compiling" != yes || test -f "$srcdir/docs/mitibench.1"])
AM_COND_IF([HAVE_MAN_PAGE], [],
  [AC_MSG_NOTICE([no man page: a cross build has one only when made from the archive of make dist])])

AC_ARG_ENABLE([werror], [AS_HELP_STRING([--enable-werror], [treat compiler warnings as errors])])
AM_CONDITIONAL([WERROR], [test "$enable_werror" = yes])
AC_ARG_ENABLE([sanitizers], [AS_HELP_STRING([--enable-sanitizers], [build with ASan and UBSan])])
AM_CONDITIONAL([SANITIZERS], [test "$enable_sanitizers" = yes])

AC_CONFIG_FILES([Makefile])
AC_OUTPUT
