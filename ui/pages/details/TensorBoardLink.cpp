#include "ui/pages/details/TensorBoardLink.h"

#include "models/core/Text.h"
#include "ui/pages/viewers/ViewerDialog.h"
#include "ui/widgets/Layout.h"

namespace ty::ui {

QWidget* makeTensorBoardLink(JobWatch& watch)
{
    QPushButton* open = makeButton(Tr::tr("Open TensorBoard"), ButtonKind::Quiet, "external");
    QPushButton* copy = makeButton(Tr::tr("Copy the link to TensorBoard"), ButtonKind::Icon, "copy");
    QWidget* link = panel(row({open, copy}, 0));
    link->hide();
    for (const auto& [button, use] : {std::pair(open, ViewerDialog::Use::Browse), {copy, ViewerDialog::Use::Copy}})
        QObject::connect(button, &QPushButton::clicked, link, [link, &watch, use = use] {
            ViewerDialog::follow(link->window(), watch.server(), "TensorBoard", {"tensorboard", {watch.id()}}, use);
        });
    QObject::connect(&watch, &JobWatch::switched, link, &QWidget::hide);
    QObject::connect(&watch, &JobWatch::jobChanged, link,
                     [link](const Job& job) { link->setVisible(job.spec.tensorboard.value_or(false)); });
    return link;
}

} // namespace ty::ui
