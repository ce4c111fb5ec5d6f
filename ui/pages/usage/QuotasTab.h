#pragma once

#include "models/viewmodels/TextTable.h"
#include "ui/pages/clusters/ShownCluster.h"
#include "ui/pages/common/LivePage.h"

namespace ty::ui {

class QuotasTab : public LivePage {
    Q_OBJECT

public:
    QuotasTab(ServerSession& server, ShownCluster& cluster);

protected:
    void fetch(QObject* owner) override;
    void offerActions() override;

private:
    void showQuotas(const QList<Quota>& quotas);
    CellLook quotaLook(const QModelIndex& index) const;
    std::optional<Quota> selected() const;
    /// The projects and members that have no quota yet.
    QList<Quota> candidates(const QList<Member>& members) const;
    /// Of several, the form offers a choice.
    void edit(const QList<Quota>& subjects);

    QList<Quota> m_quotas;
    TextTable* m_rows;
    RowTable* m_table;
    QAction* m_new;
    QAction* m_edit;
    QAction* m_remove;
    const ShownCluster& m_cluster;
};

} // namespace ty::ui
