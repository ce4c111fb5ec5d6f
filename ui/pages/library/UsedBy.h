#pragma once

#include "models/client/session/ServerSession.h"
#include "models/viewmodels/Refresher.h"

#include <QBoxLayout>
#include <QWidget>

namespace ty::ui {

/// The items and the trainings that use a library item, as links. It follows the server while it is shown.
class UsedBy : public QWidget {
    Q_OBJECT
public:
    explicit UsedBy(ServerSession& server);
    void setItem(const ItemKey& key);

signals:
    void itemRequested(const ty::ItemKey& key);
    void jobRequested(const QString& id);

protected:
    void showEvent(QShowEvent*) override { m_refresher.setActive(true); }
    void hideEvent(QHideEvent*) override { m_refresher.setActive(false); }

private:
    void load(QObject* owner);
    void showUses(const ItemUses& uses);
    void addLink(const QString& text, QWidget* beside, const std::function<void()>& follow);

    ServerSession& m_server;
    ItemKey m_key;
    std::optional<ItemUses> m_shown;
    QBoxLayout* m_list;
    Refresher m_refresher{std::chrono::milliseconds(500), [this](QObject* owner) { load(owner); }};
};

} // namespace ty::ui
