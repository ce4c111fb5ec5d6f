#pragma once

#include "models/core/Async.h"
#include "models/snapshot/CodeFolder.h"

#include <QWidget>

namespace ty::ui {

/// What of a code folder is linked into the job's copy, and the large results that are copied unless they are ticked.
class LinkList : public QWidget {
    Q_OBJECT
public:
    LinkList();

    /// Looks through the spec's code folder. The list is hidden if that is not on this computer.
    void look(const JobSpec& spec, CodeFolder::Use use);
    const QStringList& links() const { return m_links; }

signals:
    void edited();

private:
    void showEntries(QList<BulkyEntry> entries, CodeFolder::Use use);

    QLayout* m_boxes;
    QStringList m_links;
    LatestCall m_looking;
};

} // namespace ty::ui
