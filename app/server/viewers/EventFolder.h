#pragma once

#include "app/server/curves/CurveService.h"

namespace ty::server {

/// Keeps what a viewer reads of one job up to date: links to just that job's event files, which may lie among those
/// of other runs. For a job without any, it writes the curves of the log as one.
class EventFolder : public QObject {
    Q_OBJECT
public:
    struct Place {
        QString viewerFolder;
        QString path;
        const Account& reader; ///< The viewer's, whose folder it is.
        const Account& writer; ///< The job's. If they differ, a link would lead nowhere, so the files are copied.
    };

    EventFolder(CurveService& curves, const JobRepository& repository, const Job& job, Place place, QObject* parent);

private:
    Async<> keepFilled();

    CurveService& m_curves;
    Job m_job;
    Place m_place;
    Wakeup m_wakeup;
};

} // namespace ty::server
