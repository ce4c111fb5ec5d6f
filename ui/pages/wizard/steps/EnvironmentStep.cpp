#include "ui/pages/wizard/steps/EnvironmentStep.h"

#include "models/domain/spec/JobFields.h"
#include "models/domain/spec/SpecParts.h"
#include "ui/pages/library/ItemForm.h"
#include "ui/widgets/Layout.h"

#include <QRegularExpression>

namespace ty::ui {
namespace {

constexpr QLatin1String ownEnvironmentKey("/"); // No item can have this name.
constexpr QLatin1String recipeKeyPrefix("recipe/");

Environment withoutPip(Environment environment)
{
    environment.pip.clear();
    return environment;
}

} // namespace

EnvironmentStep::EnvironmentStep(JobDraft& draft)
    : WizardStep(draft, tr("Environment")),
      m_own(new FieldSet(formEntries(LibraryKind::Environment,
                                     {"kind", "path", "recipe", "image", "pullPolicy", "credential", "runtime"}),
                         formContext())),
      m_galleryField(new FormField({}, m_gallery)), m_ownField(new FormField({}, m_own)),
      m_secrets(new FieldRows({tr("Add variable from a credential"), tr("New variable"), {"credential"}},
                              secretVariableEntries(), formContext())),
      m_framework(new FieldSet({frameworkEntry(2)}, formContext())), m_location(new LocationList(draft.server())),
      m_locationField(new FormField({}, m_location))
{
    auto* variables = new EditorColumn({m_variables, m_secrets});
    setLayout(column(
        {placeErrors("environment", m_galleryField), m_ownField, m_ready, m_showImages, m_locationField,
         placeErrors("environment.pip",
                     new FormField(tr("Packages to add"), m_pip, tr("pip installs them on top, for this job alone.")),
                     "environment.pip"),
         m_framework, gap(space::xs), makeLabel(jobField("env").label, Type::Strong),
         placeErrors(
             "env",
             new FormField(
                 {}, variables,
                 tr("No shell reads the values, but ~/ is the home. One from a credential is masked in the log."))),
         stretch},
        space::m));

    recognizeEnvironmentKind(m_own, formContext());
    onPick(m_gallery, LibraryKind::Environment, [this](const LibraryItem& item) { pick(item); });
    onPick(m_ready, LibraryKind::Environment, [this](const LibraryItem& item) { pick(item); });
    m_ready->keepUnfolded();
    connect(m_showImages, &QCheckBox::clicked, this, &EnvironmentStep::refresh);
    connect(m_pip, &QLineEdit::textEdited, this, [this] { storePip(); });
    connect(&draft, &JobDraft::environmentSuggested, this, &EnvironmentStep::loadEnvironment);
    connect(m_gallery, &CardGallery::picked, this, [this, &draft](const QString& key) {
        if (key.startsWith(recipeKeyPrefix))
            pick({.spec = {.environment = Environment{.kind = EnvironmentKind::Recipe,
                                                      .recipe = key.sliced(recipeKeyPrefix.size())}}});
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
    return item && withoutPip(*item->spec.environment) == withoutPip(*spec().environment) ? item : nullptr;
}

bool EnvironmentStep::isOnCard() const
{
    return chosenItem()
           || (spec().hasRecipe() && !m_isTyping && draft().needs().recipes.contains(spec().environment->recipe));
}

QString EnvironmentStep::choice() const
{
    return spec().environment.value_or(Environment{}).label();
}

void EnvironmentStep::loadEnvironment()
{
    m_isTyping = false;
    const Environment environment = spec().environment.value_or(Environment{});
    Environment own = isOnCard() ? Environment{} : withoutPip(environment);
    own.name.clear();
    m_own->setValues(writeEnvironment(own));
    m_pip->setText(environment.pip.join(", "));
    m_showImages->setChecked(chosenItem() && chosenItem()->builtIn && spec().isInContainer());
}

void EnvironmentStep::load()
{
    loadEnvironment();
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

void EnvironmentStep::showCards()
{
    const TemplateForm* form = library().formFor(spec());
    const QStringList needed = form && !form->packages.isEmpty() ? form->packages : draft().needs().packages;
    const Capabilities& place = library().capabilitiesOf(spec().cluster);
    const bool showsImages = place.needsContainer || m_showImages->isChecked();
    QSet<QString> ready;
    QSet<QString> hidden;
    const QList<Card> all = cardsOf(LibraryKind::Environment, [&](Card& card, const LibraryItem& item) {
        card.isChosen = chosenItem() && chosenItem()->key() == item.key();
        if (item.builtIn)
            (item.spec.isInContainer() == showsImages ? ready : hidden) << card.key;
        if (const Environment& one = *item.spec.environment;
            place.hasSharedDisk && one.kind == EnvironmentKind::Host && one.path.isEmpty())
            std::tie(card.title, card.detail) =
                std::pair(tr("The cluster's own"), tr("The programs installed on %1").arg(spec().cluster));
        QStringList missing = item.lacks(needed);
        missing.removeIf(
            [&](const QString& name) { return card.isChosen && !spec().environment->pip.filter(name).isEmpty(); });
        QString lack = tr("Lacks %1").arg(missing.join(", "));
        if (missing.size() > 1 && lack.size() > 22)
            lack = tr("Lacks %1 packages").arg(missing.size());
        if (!item.spec.isInContainer() && place.needsContainer)
            card.warn(tr("Has no image"));
        else if (!missing.isEmpty() && !item.builtIn)
            card.warn(lack);
        else if (!missing.isEmpty())
            card.note = lack;
    });

    QList<Card> own;
    QList<Card> catalogue;
    for (const QString& file : place.needsContainer ? QStringList() : draft().needs().recipes)
        own << Card{.key = recipeKeyPrefix + file,
                    .title = file,
                    .detail = tr("The project's own packages"),
                    .note = tr("Built on first use"),
                    .isChosen = isOnCard() && spec().environment->recipe == file};
    for (const Card& card : all) {
        if (ready.contains(card.key))
            catalogue << card;
        else if (!hidden.contains(card.key))
            own << card;
    }
    m_gallery->setCards(own << Card{.key = ownEnvironmentKey,
                                    .title = tr("A folder or image, just this once"),
                                    .isChosen = !isOnCard(),
                                    .addsOne = true});
    m_ready->setCards(catalogue);
    m_showImages->setVisible(!place.needsContainer);
}

void EnvironmentStep::refresh()
{
    showCards();
    m_ownField->setVisible(!isOnCard());
    QList<LocationList::Entry> locations;
    if (const LibraryItem* item = spec().isOnCluster() ? chosenItem() : nullptr;
        item && !item->builtIn && !spec().hasRecipe())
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
    FormField* chooser = placeErrors("environment", isOnCard() ? m_galleryField : m_ownField);
    const bool isFar = !locations.isEmpty() && m_location->answersFor(locations.first());
    placeErrors("environment.path", isFar ? m_locationField : chooser, "environment");
}

void EnvironmentStep::pick(const LibraryItem& item)
{
    const std::optional<Framework> inherited = chosenItem() ? chosenItem()->spec.framework : std::nullopt;
    m_isTyping = false;
    if (!draft().wasEdited("environment.pip"))
        m_pip->setText(item.spec.environment->pip.join(", "));
    draft().edit("environment", [&](JobSpec& spec) {
        spec.environment = item.spec.environment;
        spec.environment->pip = typedPackages();
        spec.framework = spec.framework == inherited ? item.spec.framework : spec.framework;
    });
}

void EnvironmentStep::storeOwn(const QString& key)
{
    m_isTyping = true;
    std::optional<Environment> own = draft().read("environment", m_own->values()).environment;
    if (own)
        own->pip = typedPackages();
    store("environment." + key, &JobSpec::environment, own);
}

/// Apart at commas and blank space, but not within `a>=1,<2`, `a[b,c]` or `-r FILE`.
QStringList EnvironmentStep::typedPackages() const
{
    static const QRegularExpression between(R"((?<![<>=~@;\s]|-[rce])[\s,]+(?=[\w.-])(?![^[]*\]))");
    static const QRegularExpression ends(R"(^[\s,]+|[\s,]+$)");
    return m_pip->text().remove(ends).split(between, Qt::SkipEmptyParts);
}

void EnvironmentStep::storePip()
{
    Environment environment = spec().environment.value_or(Environment{});
    environment.pip = typedPackages();
    store("environment.pip", &JobSpec::environment, environment);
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
