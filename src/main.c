#include "mitibench/text.h"

int main(void)
{
    text_init();
    return 0;
}
