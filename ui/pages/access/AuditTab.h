#pragma once

#include "models/viewmodels/TextTable.h"
#include "ui/pages/common/LivePage.h"
#include "ui/widgets/Controls.h"

namespace ty::ui {

/// The newest entries of the audit log, and older ones on request.
class AuditTab : public LivePage {
    Q_OBJECT

public:
    explicit AuditTab(ServerSession& server);

protected:
    void fetch(QObject* owner) override;
    void offerActions() override;

private:
    void showEntries();
    void turnTo(const QStringList& cursors);

    Page<AuditEntry> m_page;
    QStringList m_cursors; ///< Of the pages down to the one shown.
    TextTable* m_rows;
    RowTable* m_table;
    QLineEdit* m_search = makeSearchBox(tr("Search these entries"));
    QAction* m_newer;
    QAction* m_older;
};

} // namespace ty::ui
