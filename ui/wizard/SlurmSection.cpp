#include "ui/wizard/SlurmSection.h"

#include "ui/widgets/Controls.h"
#include "ui/widgets/Dialogs.h"
#include "ui/widgets/Labels.h"
#include "ui/widgets/Layout.h"

#include <QClipboard>
#include <QGuiApplication>
#include <QPlainTextEdit>

namespace ty::ui {
namespace {

/// With the cluster's own defaults as the hints.
QList<FormEntry> entriesFor(const QList<Partition>& partitions, const SlurmOptions& defaults, const QString& chosen)
{
    QList<FormEntry> entries = slurmEntries();
    const Node given = writeSlurmOptions(defaults);
    for (FormEntry& entry : entries) {
        if (entry.editor != FormEntry::Editor::Lines && !given.value(entry.key).isNull())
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

SlurmSection::SlurmSection(JobDraft& draft, const FormContext& context)
    : m_draft(draft), m_options(new FieldSet(slurmEntries(), context)), m_field(new FormField({}, m_options)),
      m_script(makeButton(tr("Show script"), ButtonKind::Plain, "terminal")),
      m_fold(new Disclosure(tr("Slurm"), column({m_field}), m_script))
{
    setLayout(column({m_fold}));
    connect(m_options, &CompoundEditor::edited, this, [this](const QString& key) {
        const JobSpec part = m_draft.read("slurm", m_options->values());
        m_draft.edit("slurm." + key, [&part](JobSpec& spec) { spec.slurm = part.slurm; });
    });
    connect(m_script, &QPushButton::clicked, this, &SlurmSection::showScript);
    connect(&draft, &JobDraft::checked, this, &SlurmSection::offerScript);
}

void SlurmSection::load()
{
    const SlurmOptions own = m_draft.spec().slurmOptions();
    const LibraryItem* cluster = m_draft.server().library().find(LibraryKind::Cluster, m_draft.cluster());
    m_partitions = m_draft.server().statusOf(m_draft.cluster()).partitions;
    m_options->setEntries(
        entriesFor(m_partitions, cluster ? cluster->spec.slurmOptions() : SlurmOptions{}, own.partition));
    m_options->setValues(writeSlurmOptions(own));
    if (own != SlurmOptions{own.partition})
        m_fold->setOpen(true);
}

void SlurmSection::refresh()
{
    setVisible(m_draft.spec().isOnCluster());
    if (m_partitions != m_draft.server().statusOf(m_draft.cluster()).partitions)
        load();
    m_fold->setBrief(m_draft.spec().slurmOptions().brief());
    offerScript();
}

void SlurmSection::offerScript()
{
    const bool hasScript = m_draft.plan() && !m_draft.plan()->script.isEmpty();
    m_script->setEnabled(hasScript);
    m_script->setToolTip(hasScript ? tr("What sbatch will get")
                                   : tr("There is a script once the training is complete, and has no errors."));
}

void SlurmSection::showScript()
{
    const QString script = m_draft.plan().value_or(JobPlan{}).script;
    auto* text = new QPlainTextEdit(script);
    text->setReadOnly(true);
    text->setFont(theme::font(Type::Code));
    text->setAccessibleName(tr("Batch script"));
    text->setFixedHeight(std::min(440, window()->height() - 240));
    QPushButton* copy = makeButton(tr("Copy"), ButtonKind::Primary);
    QDialog* dialog = openDialog(
        this, tr("Batch script"),
        column({text, makeParagraph(tr("Slurm starts Trainyard's runner on each node, and that runs your command."),
                                    Type::Caption)}),
        {copy}, 780);
    setLabel(dialog->findChild<QPushButton*>("cancel"), tr("Close"));
    connect(copy, &QPushButton::clicked, dialog, [dialog, script] {
        QGuiApplication::clipboard()->setText(script);
        dialog->accept();
    });
}

} // namespace ty::ui
