/* Asks for consent on the terminal, and installs packages. */
#ifndef MITIBENCH_INSTALL_H
#define MITIBENCH_INSTALL_H

#include "../invocation.h"

/* True with --yes, or when the user agrees. `deed` completes "would ...". */
bool install_confirm(const struct invocation *invocation, const char *deed, struct error *err);
bool install_packages(struct invocation *invocation, const struct strings *packages, struct error *err);

#endif
