# One non-recursive build. Each folder lists its sources in its own module.am.

WARNINGS = -std=gnu11 -Wall -Wextra -Wconversion -Wshadow -Wstrict-prototypes -Wmissing-prototypes \
	-Wformat=2 -Wno-format-nonliteral -Wno-format-truncation
if WERROR
WARNINGS += -Werror
endif
if SANITIZERS
SANITIZE = -fsanitize=address,undefined -fno-sanitize-recover=all -fno-omit-frame-pointer
endif

AM_CPPFLAGS = -include config.h -I$(srcdir)/include $(CORE_CFLAGS) $(CURSES_CFLAGS) \
	-DBINDIR='"$(bindir)"' -DPKGDATADIR='"$(pkgdatadir)"' -DPKGLIBEXECDIR='"$(pkglibexecdir)"'
AM_CFLAGS = $(WARNINGS) $(SANITIZE)
LDADD = libmitibench.a $(CORE_LIBS) $(CURSES_LIBS) $(TEST_LIBS)

bin_PROGRAMS = mitibench
mitibench_SOURCES = src/main.c
mitibench_LDADD = libmitibench.a $(CORE_LIBS) $(CURSES_LIBS)

noinst_LIBRARIES = libmitibench.a
libmitibench_a_SOURCES =
pkglibexec_PROGRAMS =
check_PROGRAMS =
EXTRA_PROGRAMS =
EXTRA_DIST = bootstrap docs
CLEANFILES =
# Data folders are installed by name, and copied beside the program so that it runs from the build tree.
DATA_FOLDERS = themes src/report/tables

include src/util/module.am
include src/helpers/module.am
include src/model/module.am
include src/compare/module.am
include src/host/module.am
include src/workload/module.am
include src/process/module.am
include src/builder/module.am
include src/trial/module.am
include src/registry/module.am
include src/boot/module.am
include src/guest/module.am
include src/observe/module.am
include src/store/module.am
include src/analysis/module.am
include src/report/module.am
include src/format/module.am
include src/planner/module.am
include src/measure/module.am
include src/subrun/module.am
include src/run/module.am
include src/bisect/module.am
include src/tui/module.am
include src/cli/module.am
include src/release/module.am
include tests/module.am
include tests/fuzz/module.am

EXTRA_DIST += $(DATA_FOLDERS)

all-local:
	@for folder in $(DATA_FOLDERS); do \
	  copy=mitibench-data/`basename $$folder`; \
	  diff -r $(srcdir)/$$folder $$copy >/dev/null 2>&1 || \
	    { rm -rf $$copy && $(MKDIR_P) $$copy && $(INSTALL_DATA) $(srcdir)/$$folder/* $$copy; } || exit 1; \
	done

install-data-local:
	for folder in $(DATA_FOLDERS); do \
	  target="$(DESTDIR)$(pkgdatadir)/`basename $$folder`"; \
	  $(MKDIR_P) "$$target" && $(INSTALL_DATA) $(srcdir)/$$folder/* "$$target" || exit 1; \
	done

uninstall-local:
	for folder in $(DATA_FOLDERS); do rm -rf "$(DESTDIR)$(pkgdatadir)/`basename $$folder`"; done

clean-local:
	rm -rf mitibench-data
