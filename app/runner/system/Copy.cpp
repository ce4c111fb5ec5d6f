#include "app/runner/system/Copy.h"

#include <linux/fs.h>
#include <sys/ioctl.h>
#include <sys/sendfile.h>

namespace ty::sys {

bool copyBytes(const File& from, const File& to)
{
    if (::ioctl(to.fd(), FICLONE, from.fd()) == 0)
        return true;
    off_t offset = 0;
    for (;;) {
        const ssize_t sent = ::sendfile(to.fd(), from.fd(), &offset, 1 << 30);
        if (sent <= 0)
            return sent == 0;
    }
}

bool haveSameBytes(const File& one, const File& other)
{
    constexpr std::int64_t pieceBytes = 256 << 10;
    const std::int64_t size = one.size();
    if (!one || !other || other.size() != size)
        return false;
    for (std::int64_t at = 0; at < size; at += pieceBytes) {
        const std::int64_t length = std::min(pieceBytes, size - at);
        const std::string piece = one.readAt(at, length);
        if (std::ssize(piece) != length || piece != other.readAt(at, length))
            return false;
    }
    return true;
}

} // namespace ty::sys
