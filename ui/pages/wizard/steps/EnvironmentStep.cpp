#include "ui/pages/wizard/steps/EnvironmentStep.h"

#include "models/domain/spec/JobFields.h"
#include "models/domain/spec/SpecParts.h"
#include "ui/pages/library/ItemForm.h"
#include "ui/widgets/Layout.h"

namespace ty::ui {
namespace {

constexpr QLatin1String ownEnvironmentKey("/"); // No item can have this name.

} // namespace

EnvironmentStep::EnvironmentStep(JobDraft& draft)
    : WizardStep(draft, tr("Environment")),
      m_own(new FieldSet(
          formEntries(LibraryKind::Environment, {"kind", "path", "image", "pullPolicy", "credential", "runtime"}),
          formContext())),
      m_galleryField(new FormField({}, m_gallery)), m_ownField(new FormField({}, m_own)),
      m_secrets(new FieldRows({tr("Add variable from a credential"), tr("New variable"), {"credential"}},
                              secretVariableEntries(), formContext())),
      m_framework(new FieldSet({frameworkEntry(2)}, formContext())), m_location(new LocationList(draft.server())),
      m_locationField(new FormField({}, m_location))
{
    auto* variables = new EditorColumn({m_variables, m_secrets});
    setLayout(column(
        {placeErrors("environment", m_galleryField), m_ownField, m_locationField, m_framework, gap(space::xs),
         makeLabel(jobField("env").label, Type::Strong),
         placeErrors(
             "env",
             new FormField(
                 {}, variables,
                 tr("No shell reads the values, but ~/ is the home. One from a credential is masked in the log."))),
         stretch},
        space::m));

    recognizeEnvironmentKind(m_own, formContext());
    onPick(m_gallery, LibraryKind::Environment, [this](const LibraryItem& item) { pick(item); });
    connect(m_gallery, &CardGallery::picked, this, [this, &draft](const QString& key) {
        if (key != ownEnvironmentKey)
            return;
        draft.forgetEdit("environment");
        if (library().capabilitiesOf(draft.cluster()).needsContainer)
            m_own->enter("kind", keyOf(EnvironmentKind::Container));
        storeOwn("kind");
        bringIntoView(m_own->editorOf(spec().isInContainer() ? "image" : "path"));
    });
    connect(m_own, &CompoundEditor::edited, this, &EnvironmentStep::storeOwn);
    connect(m_location, &LocationList::located, this, [this](const LibraryItem& item) {
        store("environment", &JobSpec::environment, item.spec.environment);
        load();
    });
    // Such as the job that builds it.
    connect(&draft.server(), &ServerSession::jobChanged, this, [&draft](const JobSummary& job) {
        if (job.cluster == draft.cluster() && job.status == JobStatus::Completed && !draft.plan())
            draft.checkAgain();
    });
    connect(m_framework, &CompoundEditor::edited, this, [this] {
        store("framework", &JobSpec::framework, fromKey<Framework>(m_framework->values().value("framework").text));
    });
    connect(variables, &CompoundEditor::edited, this, &EnvironmentStep::storeVariables);
}

const LibraryItem* EnvironmentStep::chosenItem() const
{
    const LibraryItem* item =
        library().find(LibraryKind::Environment, spec().environment.value_or(Environment{}).name, spec().project);
    return item && item->spec.environment == spec().environment ? item : nullptr;
}

QString EnvironmentStep::choice() const
{
    return spec().environment.value_or(Environment{}).label();
}

void EnvironmentStep::load()
{
    Environment own = chosenItem() ? Environment{} : spec().environment.value_or(Environment{});
    own.name.clear();
    m_own->setValues(writeEnvironment(own));
    QList<PairEditor::Pair> pairs;
    DocumentNode secrets = DocumentNode::list();
    for (const Variable& variable : spec().env) {
        if (variable.credential.isEmpty()) {
            pairs.emplace_back(variable.name, variable.value);
        } else {
            DocumentNode& row = secrets.children.emplace_back(DocumentNode::map());
            row.addText("name", variable.name);
            row.addText("credential", variable.credential);
        }
    }
    m_variables->setPairs(pairs);
    m_secrets->setRows(secrets);
}

void EnvironmentStep::refresh()
{
    const TemplateForm* form = library().formFor(spec());
    const QList<Card> cards = cardsOf(LibraryKind::Environment, [&](Card& card, const LibraryItem& item) {
        card.isChosen = item.spec.environment == spec().environment;
        if (const Environment& one = *item.spec.environment; library().capabilitiesOf(spec().cluster).hasSharedDisk
                                                             && one.kind == EnvironmentKind::Host && one.path.isEmpty())
            std::tie(card.title, card.detail) =
                std::pair(tr("The cluster's own"), tr("The programs installed on %1").arg(spec().cluster));
        if (!item.spec.isInContainer() && library().capabilitiesOf(spec().cluster).needsContainer)
            card.warn(tr("Has no image"));
        if (const QStringList missing = form ? item.lacks(form->packages) : QStringList(); !missing.isEmpty())
            card.warn(tr("Lacks %1").arg(missing.join(", ")));
    });
    m_gallery->setCards(cards
                        + QList<Card>{{.key = ownEnvironmentKey,
                                       .title = tr("A folder or image, just this once"),
                                       .isChosen = !chosenItem(),
                                       .addsOne = true}});
    m_ownField->setVisible(!chosenItem());
    QList<LocationList::Entry> locations;
    if (const LibraryItem* item = spec().isOnCluster() ? chosenItem() : nullptr)
        locations << LocationList::Entry{tr("%1 on %2").arg(item->name, spec().cluster), spec().cluster, *item, true,
                                         ".path"};
    else if (spec().environment
             && spec().environment->locations.contains(draft().cluster())) // Only a file can give one.
        locations << LocationList::Entry{
            tr("On %1").arg(spec().cluster),
            spec().cluster,
            {.kind = LibraryKind::Environment, .spec = {.environment = spec().environment}},
            false,
            ".path"};
    m_location->setEntries(locations);
    m_locationField->setHidden(m_location->isHidden());
    m_framework->setValues(writeJobSpec({.framework = spec().framework}));
    FormField* chooser = placeErrors("environment", chosenItem() ? m_galleryField : m_ownField);
    const bool isFar = !locations.isEmpty() && m_location->answersFor(locations.first());
    placeErrors("environment.path", isFar ? m_locationField : chooser, "environment");
}

void EnvironmentStep::pick(const LibraryItem& item)
{
    const std::optional<Framework> inherited = chosenItem() ? chosenItem()->spec.framework : std::nullopt;
    draft().edit("environment", [&](JobSpec& spec) {
        spec.environment = item.spec.environment;
        spec.framework = spec.framework == inherited ? item.spec.framework : spec.framework;
    });
}

void EnvironmentStep::storeOwn(const QString& key)
{
    store("environment." + key, &JobSpec::environment, draft().read("environment", m_own->values()).environment);
}

void EnvironmentStep::storeVariables()
{
    QList<Variable> variables;
    for (const auto& [name, value] : m_variables->pairs())
        variables << Variable{name, value};
    QList<FieldError> unfilled;
    for (const DocumentNode& row : m_secrets->rows().children) {
        variables << Variable{row.value("name").text.trimmed(), {}, row.value("credential").text};
        if (variables.last().credential.isEmpty())
            unfilled << FieldError{"env." + variables.last().name, tr("Choose the credential that fills it.")};
    }
    draft().setTypingErrors("env", unfilled);
    store("env", &JobSpec::env, variables);
}

} // namespace ty::ui
