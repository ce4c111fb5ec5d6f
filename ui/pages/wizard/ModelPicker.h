#pragma once

#include "models/domain/library/TemplateForm.h"
#include "ui/pages/common/PathChoice.h"
#include "ui/widgets/Controls.h"

namespace ty::ui {

/// One of a template's usual base models, or any other name or path.
class ModelPicker : public QWidget {
    Q_OBJECT
public:
    explicit ModelPicker(std::function<Disk()> disk);

    void load(const QList<ModelOffer>& offers, const QString& model);
    QString model() const;

signals:
    void edited();

private:
    bool isOther() const { return !m_offers->currentData().isValid(); }

    std::function<Disk()> m_disk;
    ComboBox* m_offers = new ComboBox(tr("Model"));
    QLineEdit* m_other = makeLineEdit(tr("A model's name, or a path"), Type::Code);
    QWidget* m_otherRow;
};

} // namespace ty::ui
