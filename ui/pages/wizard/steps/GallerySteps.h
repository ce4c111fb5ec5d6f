#pragma once

#include "ui/pages/wizard/steps/WizardStep.h"

// The two steps that are a gallery and nothing else.
namespace ty::ui {

class ProjectStep : public WizardStep {
    Q_OBJECT
public:
    explicit ProjectStep(JobDraft& draft);
    QString choice() const override;
    void refresh() override;

private:
    CardGallery* m_gallery = new CardGallery(tr("Project"), tr("Search projects"));
};

class TemplateStep : public WizardStep {
    Q_OBJECT
public:
    explicit TemplateStep(JobDraft& draft);
    QString choice() const override;
    void refresh() override;

private:
    CardGallery* m_gallery = new CardGallery(tr("Template"), tr("Search templates"));
    FormField* m_field = new FormField({}, m_gallery);
};

} // namespace ty::ui
