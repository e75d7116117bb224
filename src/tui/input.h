/* What the user did, free of curses. */
#ifndef MITIBENCH_INPUT_H
#define MITIBENCH_INPUT_H

/* A key is a Unicode character, or one of these. */
enum {
    INPUT_TAB = '\t',
    INPUT_ENTER = '\n',
    INPUT_ESCAPE = 27,
    INPUT_BACKSPACE = 127,
    INPUT_UP = 0x110000,
    INPUT_DOWN,
    INPUT_LEFT,
    INPUT_RIGHT,
    INPUT_PAGE_UP,
    INPUT_PAGE_DOWN,
    INPUT_HOME,
    INPUT_END,
    INPUT_DELETE,
    INPUT_CLICK,
    INPUT_WHEEL_UP,
    INPUT_WHEEL_DOWN,
    INPUT_F0,
};

#define INPUT_F(number) (INPUT_F0 + (number))
#define INPUT_CONTROL(letter) ((letter) - '@')

struct input {
    int key;
    int x, y; /* of a click */
};

#endif
