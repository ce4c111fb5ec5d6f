#include "ui/pages/wizard/ModelPicker.h"

#include "models/domain/spec/SpecPaths.h"
#include "ui/widgets/Layout.h"

namespace ty::ui {

ModelPicker::ModelPicker(std::function<Disk()> disk)
    : m_disk(std::move(disk)),
      m_otherRow(
          panel(row({{m_other, 1}, browseButton(m_other, m_disk, PathKind::FolderOrFile, tr("Choose the model"))})))
{
    m_other->setAccessibleName(tr("Model name or path"));
    setLayout(row({{m_offers, 1}, {m_otherRow, 2}}, space::m));
    connect(m_other, &QLineEdit::textEdited, this, &ModelPicker::edited);
    connect(m_offers, &QComboBox::activated, this, [this] {
        m_otherRow->setVisible(isOther());
        if (isOther())
            m_other->setFocus();
        emit edited();
    });
}

void ModelPicker::load(const QList<ModelOffer>& offers, const QString& model)
{
    m_offers->clear();
    for (const ModelOffer& offer : offers)
        m_offers->addItem(offer.title.isEmpty() ? offer.name : offer.title, offer.name);
    m_offers->addItem(tr("Name or path…"));
    const int index = model.isEmpty() ? -1 : m_offers->findData(model);
    m_offers->setCurrentIndex(index < 0 ? m_offers->count() - 1 : index);
    m_offers->setVisible(!offers.isEmpty());
    m_other->setText(isOther() ? model : QString());
    m_otherRow->setVisible(isOther());
}

QString ModelPicker::model() const
{
    if (!isOther())
        return m_offers->currentData().toString();
    const Disk disk = m_disk();
    const QString home = disk.server->home();
    JobSpec spec{.baseModel = m_other->text().trimmed()};
    spec.cluster = disk.cluster;
    return withAbsolutePaths(spec, home, home).baseModel;
}

} // namespace ty::ui
