#include "ui/pages/wizard/steps/GallerySteps.h"

#include "ui/widgets/Layout.h"

namespace ty::ui {

ProjectStep::ProjectStep(JobDraft& draft) : WizardStep(draft, tr("Project"))
{
    m_gallery->keepUnfolded();
    setLayout(
        column({placeErrors("project", new FormField({}, m_gallery, tr("A job's name is unique within its project."))),
                stretch}));
    onPick(m_gallery, LibraryKind::Project, [&draft](const LibraryItem& item) { draft.moveTo(item.name); });
}

QString ProjectStep::choice() const
{
    const LibraryItem* item = library().find(LibraryKind::Project, spec().project);
    return item ? item->heading() : spec().project;
}

void ProjectStep::refresh()
{
    m_gallery->setCards(cardsOf(LibraryKind::Project, [this](Card& card, const LibraryItem& item) {
        card.isChosen = item.name == spec().project;
        if (draft().server().member().roleIn(item.name) == MemberRole::Viewer)
            card.warn(tr("You can only view it"));
    }));
}

TemplateStep::TemplateStep(JobDraft& draft) : WizardStep(draft, tr("Template"))
{
    m_gallery->keepUnfolded();
    setLayout(column({placeErrors("template", m_field), stretch}));
    onPick(m_gallery, LibraryKind::Template, [&draft](const LibraryItem& item) { draft.applyTemplate(item.name); });
}

QString TemplateStep::choice() const
{
    const LibraryItem* item = library().find(LibraryKind::Template, spec().templateName, spec().project);
    return item ? item->heading() : tr("None");
}

void TemplateStep::refresh()
{
    const LibraryItem* chosen = library().find(LibraryKind::Template, spec().templateName, spec().project);
    m_field->setHint(chosen && !chosen->form.formats().isEmpty()
                         ? tr("%1 reads %2.").arg(chosen->heading(), formatsText(chosen->form.formats()))
                         : tr("A template fills in all it can. You can change it in the later steps."));
    m_gallery->setCards(cardsOf(LibraryKind::Template, [this](Card& card, const LibraryItem& item) {
        card.isChosen = item.name == spec().templateName;
    }));
}

} // namespace ty::ui
