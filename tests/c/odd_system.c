/* Preloaded into canju, this makes Linux behave as two other systems do:
 *
 *   - as on NFS, an exclusive lock is refused to a file that is open only for reading;
 *   - nothing under /proc or /sys can be opened.
 *
 * It reports each refusal on standard error, so that a check can see that it took effect. */
#define _GNU_SOURCE
#include <errno.h>
#include <fcntl.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <sys/file.h>
#include <sys/syscall.h>
#include <unistd.h>

int flock(int file, int operation) {
    if ((operation & LOCK_EX) && (fcntl(file, F_GETFL) & O_ACCMODE) == O_RDONLY) {
        fputs("odd system: refused a lock\n", stderr);
        errno = EBADF;
        return -1;
    }
    return (int)syscall(SYS_flock, file, operation);
}

static int is_hidden(const char *path) {
    if (strncmp(path, "/proc/", 6) != 0 && strncmp(path, "/sys/", 5) != 0) return 0;
    fprintf(stderr, "odd system: hid %s\n", path);
    errno = ENOENT;
    return 1;
}

int open64(const char *path, int flags, ...) {
    int mode = 0;
    if ((flags & O_CREAT) || (flags & O_TMPFILE) == O_TMPFILE) {
        va_list rest;
        va_start(rest, flags);
        mode = va_arg(rest, int);
        va_end(rest);
    }
    return is_hidden(path) ? -1 : (int)syscall(SYS_openat, AT_FDCWD, path, flags, mode);
}

ssize_t readlink(const char *path, char *buffer, size_t size) {
    return is_hidden(path) ? -1 : syscall(SYS_readlinkat, AT_FDCWD, path, buffer, size);
}
