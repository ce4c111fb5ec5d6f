#include "app/common/system/Copy.h"

#include <linux/fs.h>
#include <sys/ioctl.h>
#include <sys/sendfile.h>
#include <unistd.h>

namespace ty::sys {

bool copyBytes(const File& from, const File& to)
{
    if (::ioctl(to.fd(), FICLONE, from.fd()) == 0)
        return true;
    const off_t size = from.size();
    for (off_t offset = 0; offset < size;) {
        offset = ::lseek(from.fd(), offset, SEEK_DATA);
        if (offset < 0 && errno == ENXIO) // Only a hole is left.
            break;
        const off_t end = std::min(::lseek(from.fd(), offset, SEEK_HOLE), size);
        if (offset < 0 || end < 0 || ::lseek(to.fd(), offset, SEEK_SET) < 0)
            return false;
        const ssize_t sent = offset < end ? ::sendfile(to.fd(), from.fd(), &offset, end - offset) : 0;
        if (sent < 0)
            return false;
        if (sent == 0) // It has changed meanwhile.
            break;
    }
    return ::ftruncate(to.fd(), std::min<off_t>(size, from.size())) == 0;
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
