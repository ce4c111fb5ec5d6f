#include "ui/shell/Preferences.h"

#include "models/core/Text.h"
#include "ui/widgets/Controls.h"
#include "ui/widgets/Dialogs.h"
#include "ui/widgets/Labels.h"
#include "ui/widgets/Layout.h"

#include <QCheckBox>

namespace ty::ui {
namespace {

constexpr auto appearanceKey = "window/appearance";
constexpr auto notifiesKey = "window/notifies";

} // namespace

bool Preferences::wantsDark(bool systemIsDark) const
{
    const QString appearance = settings.value(appearanceKey).toString();
    return appearance == "dark" || (appearance != "light" && systemIsDark);
}

bool Preferences::notifies() const
{
    return settings.value(notifiesKey, true).toBool();
}

void Preferences::edit(QWidget* window, const std::function<void()>& changed) const
{
    const QStringList appearances{"system", "light", "dark"};
    auto* appearance = new ChoiceRow({Tr::tr("Follow the system"), Tr::tr("Light"), Tr::tr("Dark")});
    appearance->setCurrent(
        std::max(0, static_cast<int>(appearances.indexOf(settings.value(appearanceKey).toString()))));
    QObject::connect(appearance, &ChoiceRow::chosen, window, [=, &settings = settings](int index) {
        settings.setValue(appearanceKey, appearances[index]);
        changed();
    });

    QCheckBox* notify = makeCheckBox(Tr::tr("Notify me when a job of mine ends"));
    notify->setChecked(notifies());
    QObject::connect(notify, &QCheckBox::toggled, window,
                     [&settings = settings](bool on) { settings.setValue(notifiesKey, on); });

    openDialog(window, Tr::tr("Preferences"),
               column({makeLabel(Tr::tr("Appearance"), Type::Strong), row({appearance, stretch}), gap(space::s),
                       makeLabel(Tr::tr("Notifications"), Type::Strong), notify}),
               {});
    appearance->button(appearance->current())->setFocus();
}

} // namespace ty::ui
