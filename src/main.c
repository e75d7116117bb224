/* The program's entry. Everything else is in the library, which the tests link too. */
#include "mitibench/cli.h"

int main(int argc, char **argv)
{
    return cli_main(argc, argv);
}
