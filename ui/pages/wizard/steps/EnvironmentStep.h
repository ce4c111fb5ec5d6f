#pragma once

#include "ui/forms/PairEditor.h"
#include "ui/pages/clusters/LocationList.h"
#include "ui/pages/common/FieldRows.h"
#include "ui/pages/wizard/steps/WizardStep.h"
#include "ui/widgets/Controls.h"
#include <QCheckBox>

namespace ty::ui {

class EnvironmentStep : public WizardStep {
    Q_OBJECT
public:
    explicit EnvironmentStep(JobDraft& draft);
    QString choice() const override;
    void load() override;
    void refresh() override;

private:
    const LibraryItem* chosenItem() const;
    /// Whether a card stands for the draft's environment, and not the form below them.
    bool isOnCard() const;
    void loadEnvironment();
    void showCards();
    QStringList typedPackages() const;
    void storePip();
    void pick(const LibraryItem& item);
    void storeOwn(const QString& key);
    void storeVariables();

    CardGallery* m_gallery = new CardGallery(tr("Environment"), tr("Search environments"));
    CardGallery* m_ready = new CardGallery(tr("Ready environments"), tr("Search ready environments"));
    QCheckBox* m_showImages = makeCheckBox(tr("Show the makers' container images instead"));
    QLineEdit* m_pip = makeLineEdit(tr("Such as wandb, timm==1.0.15"));
    bool m_isTyping = false;
    FieldSet* m_own;
    FormField* m_galleryField;
    FormField* m_ownField;
    PairEditor* m_variables = new PairEditor({tr("Add variable"), tr("Variable name"), tr("Value")});
    FieldRows* m_secrets;
    FieldSet* m_framework;
    LocationList* m_location;
    FormField* m_locationField;
};

} // namespace ty::ui
