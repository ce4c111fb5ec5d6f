#pragma once

#include "ui/pages/clusters/LocationList.h"
#include "ui/pages/common/FieldRows.h"
#include "ui/pages/wizard/steps/WizardStep.h"

namespace ty::ui {

/// What the job reads, and where its results are copied.
class DataStep : public WizardStep {
    Q_OBJECT
public:
    explicit DataStep(JobDraft& draft);
    QString choice() const override;
    void load() override;
    void refresh() override;

private:
    QList<DeclaredInput> inputs() const;
    void loadSources();
    void showLocations();
    void toggle(const LibraryItem& item);
    void addFolder(const QString& path);

    CardGallery* m_gallery = new CardGallery(tr("Data sources"), tr("Search data sources"));
    QLabel* m_wanted = makeParagraph({}, Type::Body, ColorRole::Text);
    FieldRows* m_sources;
    FieldRows* m_exports;
    FormField* m_field;
    LocationList* m_locations;
    FormField* m_locationField;
    QList<DataSource> m_shown;
};

} // namespace ty::ui
