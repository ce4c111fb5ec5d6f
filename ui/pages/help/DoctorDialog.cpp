#include "ui/pages/help/DoctorDialog.h"

#include "models/client/session/Doctor.h"
#include "models/core/Text.h"
#include "ui/theme/Icons.h"
#include "ui/widgets/Dialogs.h"
#include "ui/widgets/Labels.h"
#include "ui/widgets/Layout.h"

namespace ty::ui {
namespace {

QWidget* makeFindingRow(const Finding& finding)
{
    ColorRole colorRole = ColorRole::Success;
    if (finding.health == Health::Warning)
        colorRole = ColorRole::Warning;
    else if (finding.health == Health::Problem)
        colorRole = ColorRole::Danger;
    QLabel* sign = makeLabel();
    sign->setPixmap(icon(finding.health == Health::Ok ? "check" : "alert", colorRole).pixmap(16));
    sign->setAccessibleName(keyOf(finding.health));
    QLabel* remedy = makeParagraph({}, Type::Body, colorRole);
    QWidget* texts = panel(column({makeLabel(finding.subject, Type::Strong), new TextBlock(finding.text), remedy}, 2));
    showText(remedy, finding.remedy);
    return panel(row({{sign, 0, Qt::AlignTop}, {texts, 1}}));
}

} // namespace

void openDoctor(QWidget* parent, ServerSession& server)
{
    QBoxLayout* rows = column({makeParagraph(Tr::tr("Checking…"))}, space::m);
    QWidget* list = scrolling(column({rows, stretch}));
    list->setMinimumHeight(400);
    Dialog* dialog = openDialog(parent, Tr::tr("Check the installation"), column({list}), {}, 600);
    runDoctor(server.api()).then(dialog, [rows](const Result<QList<Finding>>& findings) {
        clearLayout(rows);
        for (const Finding& finding : findings.value_or({}))
            rows->addWidget(makeFindingRow(finding));
    });
}

} // namespace ty::ui
