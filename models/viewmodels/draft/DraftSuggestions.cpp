// What a JobDraft fills in by itself, from the job's code.

#include "models/core/Background.h"
#include "models/domain/job/JobWorkspace.h"
#include "models/viewmodels/draft/JobDraft.h"

namespace ty {

void JobDraft::readNeeds()
{
    inBackground([spec = m_spec] {
        return ProjectNeeds::of(spec);
    }).then(m_readingNeeds.next(), [this](const ProjectNeeds& needs) { fillInEnvironment(needs); });
}

/// It follows the code and the cluster, until the user picks one.
void JobDraft::fillInEnvironment(const ProjectNeeds& needs)
{
    const bool areNew = std::exchange(m_needs, needs) != needs;
    const Library& library = m_server.library();
    ProjectNeeds usable = needs;
    if (m_server.isRemote())
        usable.venv.clear();
    if (const TemplateForm* form = library.formFor(m_spec); form && !form->packages.isEmpty())
        usable = {form->packages};
    else if (m_spec.templateName == workspaceTemplate && usable.recipes.isEmpty())
        usable.packages << "jupyterlab";
    QList<FieldError> ignored;
    const std::optional<Environment> usual = library.resolve({.project = m_spec.project}, ignored).environment;
    const Environment suggested = usable.environmentIn(library, m_spec).value_or(*usual);
    if (m_spec.environment == m_suggestedEnvironment && !wasEdited("environment") && m_spec.environment != suggested) {
        m_spec.environment = m_suggestedEnvironment = suggested;
        m_checkTimer.start();
        emit environmentSuggested();
    } else if (!areNew) {
        return;
    }
    emit changed();
}

/// It follows the script, until the user types their own or a template brings one.
void JobDraft::fillInResume(const QStringList& suggested)
{
    const bool isOurs = m_spec.resume == std::exchange(m_suggestedResume, suggested) || m_spec.resume.isEmpty();
    if (!isOurs || wasEdited("resume") || m_spec.resume == suggested)
        return;
    m_spec.resume = suggested;
    m_checkTimer.start();
    emit changed();
}

} // namespace ty
