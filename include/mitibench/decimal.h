/* Numbers as people and their locales write them: "1,234.5", "1.234,5", "12,5", "1 234". */
#ifndef MITIBENCH_DECIMAL_H
#define MITIBENCH_DECIMAL_H

enum decimal_mark { DECIMAL_UNKNOWN, DECIMAL_POINT, DECIMAL_COMMA };
enum decimal_outcome { DECIMAL_READ, DECIMAL_NOT_A_NUMBER, DECIMAL_AMBIGUOUS };

/* The mark that this text proves; unknown for "12", and for "1,234" and "1.234", which can be read both ways.
 */
enum decimal_mark decimal_mark_of(const char *text);
/* `convention` settles what the text leaves open. Without one, "1.234" has a decimal point and "1,234" is
 * ambiguous. */
enum decimal_outcome decimal_parse(const char *text, enum decimal_mark convention, double *value);

#endif
