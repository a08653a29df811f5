/* Preloaded into canju, this makes Linux behave as other systems do:
 *
 *   - as on NFS, an exclusive lock is refused to a file that is open only for reading;
 *   - nothing under /proc or /sys can be opened;
 *   - as on some SMB shares, nothing can be synced;
 *   - as under a virus scanner, each rename is refused twice before it works;
 *   - with ODD_HELD set, as on FAT when a reader has it open, no rename replaces a file. If it is "kill", the process
 *     dies once it has moved that file aside.
 *
 * It reports each refusal on standard error, so that a check can see that it took effect. */
#define _GNU_SOURCE
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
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

static int refuse(const char *what, int reason) {
    fprintf(stderr, "odd system: refused %s\n", what);
    errno = reason;
    return -1;
}

int fsync(int file) {
    (void)file;
    return refuse("a sync", ENOTSUP);
}

int rename(const char *from, const char *to) {
    static _Thread_local unsigned tries;
    const char *held = getenv("ODD_HELD");
    if (held && access(to, F_OK) == 0) return refuse("to replace a file", EACCES);
    if (++tries % 3 != 0) return refuse("a rename", EBUSY);
    int outcome = renameat(AT_FDCWD, from, AT_FDCWD, to);
    if (held && strcmp(held, "kill") == 0) raise(SIGKILL);
    return outcome;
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
