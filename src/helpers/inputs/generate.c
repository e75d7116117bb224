/* mitibench-inputs: writes a picture, a camera raw file or a recording. The same arguments give the same
 * bytes on every machine: all arithmetic is on integers, and POSIX fixes the sequence of nrand48. */
#include "argument.h"

#include <err.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define COUNT(array) (sizeof(array) / sizeof *(array))

enum { LONGEST_SIDE = 20000, LONGEST_SECONDS = 7200, WHITE = 4095, SAMPLE_RATE = 44100 };

static unsigned short random_state[3] = {0x330e, 0, 0};

static unsigned noise(unsigned range)
{
    return (unsigned)nrand48(random_state) % range;
}

static void put16(uint32_t value)
{
    putchar_unlocked((int)(value & 0xff));
    putchar_unlocked((int)(value >> 8 & 0xff));
}

static void put32(uint32_t value)
{
    put16(value);
    put16(value >> 16);
}

/* From 0 to WHITE: gradients, the edges of a chessboard, and grain. */
static unsigned scene(unsigned x, unsigned y, unsigned width, unsigned height, unsigned channel)
{
    const unsigned across = x * 2400 / width, down = y * 2400 / height;
    const unsigned gradient[] = {across, (across + down) / 2, 2400 - down};
    return 300 + gradient[channel] + (across / 200 + down / 300) % 2 * 500 + noise(320);
}

static void write_ppm(unsigned width, unsigned height)
{
    printf("P6\n%u %u\n255\n", width, height);
    for (unsigned y = 0; y < height; y++)
        for (unsigned x = 0; x < width; x++)
            for (unsigned channel = 0; channel < 3; channel++)
                putchar_unlocked((int)(scene(x, y, width, height, channel) >> 4));
}

enum tiff_type { BYTE = 1, ASCII = 2, SHORT = 3, LONG = 4, RATIONAL = 5, SIGNED_RATIONAL = 10 };

struct tag {
    uint16_t number;
    enum tiff_type type;
    uint32_t count;
    uint32_t value; /* up to four bytes of values, the first in the lowest; else their offset in the file */
};

static void put_rationals(const int32_t *ten_thousandths, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        put32((uint32_t)ten_thousandths[i]);
        put32(10000);
    }
}

/* An uncompressed RGGB mosaic. In the file: header, long values, pixels, tags. */
static void write_dng(unsigned width, unsigned height)
{
    static const char camera[] = "Synthetic";
    static const int32_t xyz_to_srgb[] = {32406, -15372, -4986, -9689, 18758, 415, 557, -2040, 10570};
    static const int32_t neutral[] = {10000, 10000, 10000};
    const uint32_t camera_at = 8, matrix_at = camera_at + sizeof camera;
    const uint32_t neutral_at = matrix_at + 8 * COUNT(xyz_to_srgb),
                   pixels_at = neutral_at + 8 * COUNT(neutral);
    const uint32_t pixel_bytes = 2 * width * height;
    const struct tag tags[] = {
        {254, LONG, 1, 0}, /* the main image */
        {256, LONG, 1, width},
        {257, LONG, 1, height},
        {258, SHORT, 1, 16},                    /* bits a sample */
        {259, SHORT, 1, 1},                     /* no compression */
        {262, SHORT, 1, 32803},                 /* a colour filter array */
        {271, ASCII, sizeof camera, camera_at}, /* make */
        {272, ASCII, sizeof camera, camera_at}, /* model */
        {273, LONG, 1, pixels_at},
        {274, SHORT, 1, 1},     /* upright */
        {277, SHORT, 1, 1},     /* samples a pixel */
        {278, LONG, 1, height}, /* rows a strip */
        {279, LONG, 1, pixel_bytes},
        {284, SHORT, 1, 1},                       /* one plane */
        {33421, SHORT, 2, 0x00020002},            /* the filter repeats 2 by 2 */
        {33422, BYTE, 4, 0x02010100},             /* red, green, green, blue */
        {50706, BYTE, 4, 0x00000401},             /* DNG 1.4 */
        {50708, ASCII, sizeof camera, camera_at}, /* unique model */
        {50714, SHORT, 1, 0},                     /* black level */
        {50717, SHORT, 1, WHITE},
        {50721, SIGNED_RATIONAL, COUNT(xyz_to_srgb), matrix_at},
        {50728, RATIONAL, COUNT(neutral), neutral_at},
        {50778, SHORT, 1, 21}, /* calibrated under D65 */
    };
    fputs("II", stdout);
    put16(42);
    put32(pixels_at + pixel_bytes);
    fwrite(camera, 1, sizeof camera, stdout);
    put_rationals(xyz_to_srgb, COUNT(xyz_to_srgb));
    put_rationals(neutral, COUNT(neutral));
    for (unsigned y = 0; y < height; y++)
        for (unsigned x = 0; x < width; x++)
            put16(scene(x, y, width, height, x % 2 + y % 2));
    put16(COUNT(tags));
    for (size_t i = 0; i < COUNT(tags); i++) {
        put16(tags[i].number);
        put16(tags[i].type);
        put32(tags[i].count);
        put32(tags[i].value);
    }
    put32(0);
}

/* From -4096 to 4096: arcs of parabolas, which come close to a sine. */
static int tone(uint64_t frame, unsigned hertz)
{
    const int phase = (int)(frame * hertz % SAMPLE_RATE * 8192 / SAMPLE_RATE) - 4096;
    return phase * (4096 - abs(phase)) / 1024;
}

/* 16-bit stereo: two tones that change twice a second, and hiss. */
static void write_wav(unsigned seconds)
{
    const uint32_t frames = seconds * SAMPLE_RATE, frame_bytes = 4;
    fputs("RIFF", stdout);
    put32(36 + frames * frame_bytes);
    fputs("WAVEfmt ", stdout);
    put32(16);
    put16(1); /* PCM */
    put16(2); /* channels */
    put32(SAMPLE_RATE);
    put32(SAMPLE_RATE * frame_bytes);
    put16(frame_bytes);
    put16(16);
    fputs("data", stdout);
    put32(frames * frame_bytes);
    unsigned low_hertz = 0, high_hertz = 0;
    for (uint32_t frame = 0; frame < frames; frame++) {
        if (frame % (SAMPLE_RATE / 2) == 0) {
            low_hertz = 110 + 2 * noise(165);
            high_hertz = 440 + 2 * noise(660);
        }
        const int low = tone(frame, low_hertz), high = tone(frame, high_hertz);
        put16((uint32_t)(2 * low + high + (int)noise(256) - 128));
        put16((uint32_t)(low + 2 * high + (int)noise(256) - 128));
    }
}

int main(int argc, char **argv)
{
    const char *kind = argc > 1 ? argv[1] : "";
    if (argc == 3 && strcmp(kind, "wav") == 0) {
        write_wav(argument_count("the length in seconds", argv[2], LONGEST_SECONDS));
    } else if (argc == 5 && (strcmp(kind, "ppm") == 0 || strcmp(kind, "dng") == 0)) {
        const unsigned width = argument_count("the width", argv[2], LONGEST_SIDE);
        const unsigned height = argument_count("the height", argv[3], LONGEST_SIDE);
        random_state[1] = (unsigned short)argument_count("the seed", argv[4], UINT16_MAX);
        if (strcmp(kind, "ppm") == 0)
            write_ppm(width, height);
        else
            write_dng(width, height);
    } else {
        errx(EXIT_USAGE, "give ppm WIDTH HEIGHT SEED, dng WIDTH HEIGHT SEED, or wav SECONDS");
    }
    if (fflush(stdout) != 0 || ferror(stdout))
        err(EXIT_FAILURE, "cannot write the %s file", kind);
    return EXIT_SUCCESS;
}
