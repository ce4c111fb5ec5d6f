#pragma once

#include "models/client/session/ServerSession.h"
#include "models/viewmodels/Refresher.h"
#include "ui/pages/common/Verbs.h"
#include "ui/widgets/Notices.h"
#include "ui/widgets/RowTable.h"

namespace ty::ui {

/// A page that fetches its content again whenever the jobs, the machine or the queue change, while it is shown.
class LivePage : public QWidget {
    Q_OBJECT

signals:
    void jobRequested(const QString& id);

protected:
    LivePage(ServerSession& server, std::chrono::milliseconds rest);

    /// Starts the call, through load().
    virtual void fetch(QObject* owner) = 0;
    /// Brings the actions up to date, also when the server comes or goes.
    virtual void offerActions() {}
    /// Takes away what tells of jobs, since they have changed and the server cannot say how.
    virtual void forget() {}

    template <class T, class Show>
    void load(Call<T> call, QObject* owner, Show show)
    {
        call.then(owner, [this, show](const Result<T>& result) {
            m_refresher.finished();
            m_isBehind &= !result;
            if (result && std::exchange(m_tellsOfLoadError, false))
                m_notice->hide();
            if (result)
                show(*result);
            else
                noteLoadError(result.error());
            offerActions();
        });
    }
    /// For a change, whose effect comes with the next fetch.
    template <class T>
    void perform(Call<T> call)
    {
        call.then(this, [this](const Result<T>& result) {
            if (result)
                m_notice->hide();
            else
                m_notice->announce(result.error().message);
            m_tellsOfLoadError = false;
            reload();
        });
    }
    void reload() { m_refresher.restart(); }
    /// For what changes without a word from the server.
    void reloadEvery(std::chrono::seconds interval) { m_clock.start(interval); }
    void offer(QAction* action, const QString& purpose, const std::optional<QString>& why) const
    {
        offerVerb(action, m_server, purpose, why);
    }
    void offerToAdmins(QAction* action, const QString& purpose, const std::optional<QString>& why) const
    {
        offer(action, purpose, m_server.member().isAdmin() ? why : m_server.member().whyNotAdmin());
    }

    /// A card with a table, or with a placeholder while that has no rows.
    QWidget* makeTableCard(RowTable* table);
    void setEmptyText(const QString& iconName, const QString& title, const QString& detail = {});
    void setLoading() { setEmptyText("clock", tr("Loading…")); }

    void showEvent(QShowEvent* event) override;
    void hideEvent(QHideEvent* event) override;

    ServerSession& server() const { return m_server; }
    Banner* notice() const { return m_notice; }

private:
    void noteLoadError(const Error& error);

    ServerSession& m_server;
    Refresher m_refresher;
    QTimer m_clock;
    bool m_tellsOfLoadError = false;
    bool m_isBehind = false; ///< Jobs have changed while it was hidden.
    Banner* m_notice = new Banner;
    Placeholder* m_placeholder = new Placeholder;
};

} // namespace ty::ui
