#include "ui/pages/wizard/DeploymentEditor.h"

#include "models/domain/spec/LifeCycleKeys.h"
#include "ui/widgets/Labels.h"
#include "ui/widgets/Layout.h"

namespace ty::ui {
namespace {

QStringList deploymentLabels()
{
    QStringList labels;
    for (size_t type = 0; type < enumKeys(DeploymentType{}).size(); ++type)
        labels << label(static_cast<DeploymentType>(type));
    return labels;
}

} // namespace

DeploymentEditor::DeploymentEditor(const FormContext& context)
    : m_types(new ChoiceRow(deploymentLabels())), m_about(makeParagraph({}, Type::Caption)),
      m_fields(new FieldSet(deploymentEntries(), context))
{
    m_types->setAccessibleName(tr("Deployment type"));
    m_types->wrap();
    setLayout(column({m_types, m_about, m_fields}));
    setFocusProxy(m_types->button(0));
    connect(m_types, &ChoiceRow::chosen, this, &DeploymentEditor::chooseType);
    connect(m_fields, &CompoundEditor::edited, this, &CompoundEditor::edited);
}

void DeploymentEditor::setDeployment(const Deployment& deployment)
{
    DocumentNode values = writeDeployment(deployment);
    // A role without a field of its own, which only a job file can give, gets one.
    QList<FormEntry> entries = deploymentEntries();
    for (const DocumentNode& compute : values.take("compute").children) {
        const QString key = "compute." + compute.key;
        values.set(key, compute);
        if (std::ranges::count(entries, key, &FormEntry::key) == 0)
            entries << FormEntry{.key = key,
                                 .label = tr("%1's compute").arg(label(*fromKey<Role>(compute.key))),
                                 .hint = tr("The usual"),
                                 .editor = FormEntry::Editor::Item,
                                 .when = {"type", {keyOf(deployment.type)}},
                                 .items = LibraryKind::Compute,
                                 .width = 2};
    }
    m_fields->setEntries(entries);
    m_types->setCurrent(static_cast<int>(deployment.type));
    m_fields->setValues(values);
    describeType();
}

DocumentNode DeploymentEditor::value() const
{
    DocumentNode deployment = DocumentNode::map();
    DocumentNode byRole = DocumentNode::map();
    for (const DocumentNode& entry : m_fields->values().children) {
        if (entry.key.startsWith("compute."))
            byRole.set(entry.key.section('.', 1), entry);
        else
            deployment.set(entry.key, entry);
    }
    deployment.set("compute", byRole.children.empty() ? DocumentNode() : byRole);
    return deployment;
}

void DeploymentEditor::chooseType()
{
    const auto type = static_cast<DeploymentType>(m_types->current());
    describeType();
    if (type != DeploymentType::PsWorker) // Or the chief's compute would stay.
        m_fields->enter("chief", {});
    m_fields->enter("type", keyOf(type));
}

void DeploymentEditor::describeType()
{
    const QStringList about{
        tr("One task. torchrun starts a process for each of its GPUs."),
        tr("PyTorch: a master and workers, with MASTER_ADDR, RANK and the rest set. Plain torchrun works too."),
        tr("TensorFlow: parameter servers and workers, with TF_CONFIG set."),
        tr("MXNet: a scheduler, servers and workers, with the DMLC variables set."),
        tr("PaddlePaddle: equal workers, with the variables that paddle.distributed.launch reads."),
        tr("Horovod and others: a startup file runs under mpirun, with a rank for each worker or GPU.")};
    m_about->setText(about.value(m_types->current()));
    m_fields->setVisible(m_types->current() > 0);
}

} // namespace ty::ui
