#pragma once

#include "models/viewmodels/TextTable.h"
#include "ui/pages/common/LivePage.h"

#include <QLineEdit>

namespace ty::ui {

class MembersTab : public LivePage {
    Q_OBJECT

public:
    explicit MembersTab(ServerSession& server);

protected:
    void fetch(QObject* owner) override;
    void offerActions() override;

private:
    /// Without a name if there is none.
    Member selected() const { return m_shown.value(m_table->selectedRow()); }
    void showMembers();
    void edit(const Member& old);
    void toggleUrgent();
    void toggleDisabled();
    void resetPassword();
    void revealPassword(const Member& member);

    QList<Member> m_members;
    QList<Member> m_shown;
    TextTable* m_rows;
    RowTable* m_table;
    QLineEdit* m_search;
    QAction* m_new;
    QAction* m_edit;
    QAction* m_urgent;
    QAction* m_reset;
    QAction* m_disable;
};

} // namespace ty::ui
