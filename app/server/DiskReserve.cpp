#include "app/server/DiskReserve.h"

#include "models/core/Units.h"

#include <fcntl.h>
#include <unistd.h>

namespace ty::server {

DiskReserve::DiskReserve(const DataFolder& data)
    : m_file(sys::File::open(data.path.toStdString() + "/reserve", O_RDWR | O_CREAT | O_NOFOLLOW))
{
    m_timer.callOnTimeout(&m_timer, [this] { refill(); });
    m_timer.start(std::chrono::minutes(1));
}

void DiskReserve::release()
{
    std::ignore = ::ftruncate(m_file.fd(), 0);
}

/// Takes as much of the reserve as the disk has room for.
void DiskReserve::refill()
{
    constexpr qint64 piece = 512 * KiB;
    qint64 size = m_file.size();
    while (size < 6 * MiB && ::posix_fallocate(m_file.fd(), size, piece) == 0)
        size += piece;
}

} // namespace ty::server
