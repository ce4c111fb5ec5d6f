#pragma once

#include "models/viewmodels/TextTable.h"
#include "ui/pages/common/LivePage.h"

namespace ty::ui {

class TokensTab : public LivePage {
    Q_OBJECT

public:
    explicit TokensTab(ServerSession& server);

protected:
    void fetch(QObject* owner) override;
    void offerActions() override;

private:
    /// Without a name if there is none.
    ApiToken selected() const { return m_tokens.value(m_table->selectedRow()); }
    void create();

    void revoke();

    QList<ApiToken> m_tokens;
    TextTable* m_rows;
    RowTable* m_table;
    QAction* m_new;
    QAction* m_revoke;
};

} // namespace ty::ui
