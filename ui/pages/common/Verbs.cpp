#include "ui/pages/common/Verbs.h"

#include "models/core/Refusals.h"
#include "models/core/Text.h"
#include "ui/theme/Icons.h"
#include "ui/widgets/Labels.h"

namespace ty::ui {

QAction* addVerb(QWidget* page, const QString& text, const QString& iconName, const QKeySequence& keys)
{
    auto* action = new QAction(icon(iconName, ColorRole::Muted), text, page);
    action->setShortcut(keys);
    action->setAutoRepeat(false);
    page->addAction(action);
    return action;
}

std::optional<QString> reasonIf(bool applies, const QString& reason)
{
    return applies ? std::optional(reason) : std::nullopt;
}

std::optional<QString> firstReason(std::initializer_list<std::optional<QString>> reasons)
{
    const auto* first = std::ranges::find_if(reasons, [](const auto& reason) { return reason.has_value(); });
    return first == reasons.end() ? std::nullopt : *first;
}

void offerVerb(QAction* action, const ServerSession& server, const QString& purpose, std::optional<QString> why)
{
    if (!server.isLive())
        why = notConnected();
    const QString keys = action->shortcut().toString(QKeySequence::NativeText);
    action->setEnabled(!why);
    action->setToolTip(plainTip(
        why.value_or(keys.isEmpty() || purpose.isEmpty() ? purpose + keys : QString("%1 (%2)").arg(purpose, keys))));
}

void offerWhileLive(QAbstractButton* button, const ServerSession& server)
{
    const auto follow = [button, &server, purpose = button->toolTip()] {
        button->setEnabled(server.isLive());
        button->setToolTip(server.isLive() ? purpose : notConnected());
    };
    QObject::connect(&server, &ServerSession::stateChanged, button, follow);
    follow();
}

} // namespace ty::ui
