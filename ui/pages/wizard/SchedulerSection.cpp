#include "ui/pages/wizard/SchedulerSection.h"

#include "models/domain/spec/JobFields.h"
#include "ui/widgets/Controls.h"
#include "ui/widgets/Dialogs.h"
#include "ui/widgets/Labels.h"
#include "ui/widgets/Layout.h"

#include <QPlainTextEdit>

namespace ty::ui {
namespace {

/// With the cluster's own defaults as the hints.
QList<FormEntry> entriesFor(QList<FormEntry> entries, const QList<Partition>& partitions, const DocumentNode& given,
                            const QString& chosen)
{
    for (FormEntry& entry : entries) {
        if (entry.editor != FormEntry::Editor::Lines && given.value(entry.key).isScalar())
            entry.hint = given.value(entry.key).text;
        if (entry.key != "partition" || partitions.isEmpty())
            continue;
        entry.editor = FormEntry::Editor::Choice;
        entry.options = {{{}, Tr::tr("The default")}};
        for (const Partition& partition : partitions)
            entry.options << FormEntry::Option{
                partition.name, partition.maxTime
                                    ? Tr::tr("%1, up to %2").arg(partition.name, exactDuration(*partition.maxTime))
                                    : partition.name};
        if (std::ranges::count(entry.options, chosen, &FormEntry::Option::value) == 0)
            entry.options << FormEntry::Option{chosen, chosen};
    }
    return entries;
}

} // namespace

SchedulerSection::SchedulerSection(JobDraft& draft, const FormContext& context, EngineKind engine)
    : m_draft(draft), m_engine(engine),
      m_options(new FieldSet(isSlurm() ? slurmEntries() : kubernetesEntries(), context)),
      m_field(new FormField({}, m_options)),
      m_script(makeButton(isSlurm() ? tr("Show script") : tr("Show manifests"), ButtonKind::Plain, "terminal")),
      m_fold(new Disclosure(jobField(keyOf(engine)).label, column({m_field}), m_script))
{
    setLayout(column({m_fold}));
    connect(m_options, &CompoundEditor::edited, this, [this](const QString& key) {
        const JobSpec part = m_draft.read(keyOf(m_engine), m_options->values());
        m_draft.edit(keyOf(m_engine) + '.' + key, [&part](JobSpec& spec) {
            std::tie(spec.slurm, spec.kubernetes) = std::tie(part.slurm, part.kubernetes);
        });
    });
    connect(m_script, &QPushButton::clicked, this, &SchedulerSection::showScript);
    connect(&draft, &JobDraft::checked, this, &SchedulerSection::offerScript);
}

std::array<SchedulerSection*, 2> SchedulerSection::forAllEngines(JobDraft& draft, const FormContext& context)
{
    return {new SchedulerSection(draft, context, EngineKind::Slurm),
            new SchedulerSection(draft, context, EngineKind::Kubernetes)};
}

void SchedulerSection::load()
{
    const JobField& field = jobField(keyOf(m_engine));
    DocumentNode own = field.write(m_draft.spec());
    const LibraryItem* cluster = m_draft.server().library().find(LibraryKind::Cluster, m_draft.cluster());
    m_partitions = m_draft.server().statusOf(m_draft.cluster()).partitions;
    m_options->setEntries(entriesFor(isSlurm() ? slurmEntries() : kubernetesEntries(), m_partitions,
                                     cluster ? field.write(cluster->spec) : DocumentNode(),
                                     own.value("partition").text));
    m_options->setValues(own);
    own.take("partition");
    if (!own.children.empty())
        m_fold->setOpen(true);
}

void SchedulerSection::refresh()
{
    setVisible(m_draft.server().library().engineOf(m_draft.cluster()) == m_engine);
    if (m_partitions != m_draft.server().statusOf(m_draft.cluster()).partitions)
        load();
    m_fold->setBrief(isSlurm() ? m_draft.spec().slurmOptions().brief() : m_draft.spec().kubernetesOptions().brief());
    offerScript();
}

void SchedulerSection::offerScript()
{
    const bool hasScript = m_draft.plan() && !m_draft.plan()->script.isEmpty();
    m_script->setEnabled(hasScript);
    m_script->setToolTip(hasScript ? tr("What the cluster will get")
                                   : tr("It can be shown once the job is complete, and has no errors."));
}

void SchedulerSection::showScript()
{
    const QString script = m_draft.plan().value_or(JobPlan{}).script;
    const QString title = isSlurm() ? tr("Batch script") : tr("Manifests");
    auto* text = new QPlainTextEdit(script);
    text->setReadOnly(true);
    text->setLineWrapMode(QPlainTextEdit::NoWrap);
    text->setFont(theme::font(Type::Code));
    text->setAccessibleName(title);
    text->setFixedHeight(std::min(440, window()->height() - 240));
    QPushButton* copy = makeButton(tr("Copy and close"), ButtonKind::Primary);
    const QString about =
        isSlurm() ? tr("Slurm starts Trainyard's runner on each node, and that runs your command.")
                  : tr("Trainyard copies its runner, your code and your command into each pod as that starts.");
    openCopyDialog(this, title, column({text, makeParagraph(about, Type::Caption)}), copy, script, 780);
}

} // namespace ty::ui
