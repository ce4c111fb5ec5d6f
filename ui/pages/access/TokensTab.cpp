#include "ui/pages/access/TokensTab.h"

#include "models/core/Text.h"
#include "models/presentation/FormFields.h"
#include "ui/pages/common/FormDialog.h"
#include "ui/theme/Icons.h"
#include "ui/widgets/Controls.h"
#include "ui/widgets/Dialogs.h"
#include "ui/widgets/Layout.h"

#include <QAction>
#include <QHeaderView>

namespace ty::ui {

TokensTab::TokensTab(ServerSession& server)
    : LivePage(server, std::chrono::seconds(5)), m_rows(new TextTable(tokenTitles(), this)),
      m_table(new RowTable(m_rows, tr("Tokens"),
                           [this](const QModelIndex& index) {
                               const bool isQuiet =
                                   index.column() != 0 || m_tokens.value(index.row()).hasExpired(now());
                               return CellLook{isQuiet ? ColorRole::Muted : ColorRole::Text};
                           })),
      m_new(new QAction(icon("plus", ColorRole::OnAccent), tr("New token"), this)),
      m_revoke(new QAction(icon("trash", ColorRole::Muted), tr("Revoke"), this))
{
    m_table->horizontalHeader()->setDefaultSectionSize(140);
    m_table->setColumnWidths(0, {{m_rows->columnCount() - 1, 210}});
    setLayout(column({row({makeButton(m_revoke), stretch, makeButton(m_new, ButtonKind::Primary)}),
                      notice(),
                      {makeTableCard(m_table), 1}},
                     space::m));
    m_revoke->setShortcut(Qt::Key_Delete);
    connect(m_new, &QAction::triggered, this, &TokensTab::create);
    connect(m_revoke, &QAction::triggered, this, &TokensTab::revoke);
    connect(&server, &ServerSession::auditGrew, this, &TokensTab::reload);
}

void TokensTab::fetch(QObject* owner)
{
    load(server().api().tokens(), owner, [this](const Page<ApiToken>& page) {
        m_tokens = page.items;
        const auto key = [](const ApiToken& token) { return token.member + '/' + token.name; };
        fillRows(*m_rows, m_tokens, key, [](const ApiToken& token) { return token.cells(); });
        setEmptyText("shield", tr("No API tokens"),
                     tr("A token lets a script use the API as you. It outlasts restarts of the server, and can expire "
                        "or be revoked."));
    });
}

void TokensTab::offerActions()
{
    offer(m_new, tr("For a script or another computer"), std::nullopt);
    offer(m_revoke, tr("End it, and close its open streams"),
          reasonIf(selected().name.isEmpty(), tr("Select a token first.")));
}

void TokensTab::create()
{
    auto* fields = new FieldSet(tokenEntries(), {});
    fields->enter("expiresIn", "90d");
    openFormDialog(this, tr("New token"), fields, [this](const DocumentNode& values, QObject* owner, const auto& done) {
        const auto take = [this, done](const Result<ApiToken>& token) {
            done(token ? Result<>() : token.error());
            if (token)
                revealSecret(this, tr("The token %1").arg(inQuotes(token->name)), token->secretText(),
                             tr("Whoever has it can run jobs as you."));
            reload();
        };
        const Result<TokenRequest> request = readTokenRequest(values);
        if (request)
            server().api().createToken(*request).then(owner, take);
        else
            take(request.error());
    });
}

void TokensTab::revoke()
{
    const QString name = selected().name;
    confirm(this, tr("Revoke the token %1?").arg(inQuotes(name)),
            tr("Whatever uses it is cut off at once. The jobs that it has submitted go on."), tr("Revoke"),
            [this, name, member = selected().member] { perform(server().api().revokeToken(name, member)); });
}

} // namespace ty::ui
