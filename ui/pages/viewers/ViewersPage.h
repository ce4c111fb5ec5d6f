#pragma once

#include "models/viewmodels/TextTable.h"
#include "ui/pages/common/LivePage.h"

namespace ty::ui {

/// The links to TensorBoard and other tools that are valid now.
class ViewersPage : public LivePage {
    Q_OBJECT

public:
    explicit ViewersPage(ServerSession& server);

protected:
    void fetch(QObject* owner) override;
    void offerActions() override;

private:
    void showViewers(const QList<Viewer>& viewers);
    CellLook lookOf(const QModelIndex& index) const;
    Viewer selected() const { return m_viewers.value(m_table->currentIndex().row()); }
    void browse();

    QList<Viewer> m_viewers;
    TextTable* m_rows;
    RowTable* m_table;
    QAction* m_open = addVerb(this, tr("Open"), "external");
    QAction* m_copy = addVerb(this, tr("Copy link"), "copy");
    QAction* m_stop = addVerb(this, tr("Stop"), "stop");
    QWidget* m_tools = nullptr;
};

} // namespace ty::ui
