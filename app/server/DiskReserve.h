#pragma once

#include "app/common/system/File.h"
#include "models/core/DataFolder.h"

#include <QTimer>

namespace ty::server {

/// Room that a file keeps on the data folder's disk, so that the server can start when that is full. Nothing could be
/// deleted otherwise.
class DiskReserve {
public:
    explicit DiskReserve(const DataFolder& data);
    ~DiskReserve() { refill(); }

    /// The room is free only while `work` runs, since a job may be waiting to fill it.
    template <class Work>
    auto lendTo(Work work)
    {
        release();
        auto result = work();
        refill();
        return result;
    }

private:
    void release();
    void refill();

    sys::File m_file;
    QTimer m_timer;
};

} // namespace ty::server
