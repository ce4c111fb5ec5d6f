#include "ui/pages/wizard/steps/LifeCycleStep.h"

#include "models/domain/spec/JobFields.h"
#include "models/domain/spec/LifeCycleKeys.h"
#include "ui/pages/common/WebhookTools.h"
#include "ui/widgets/Labels.h"
#include "ui/widgets/Layout.h"

#include <QProcess>

namespace ty::ui {
namespace {

/// The form has a switch for each event, where the job file has a list.
DocumentNode webhookRow(const Webhook& webhook)
{
    DocumentNode row = writeWebhook(webhook);
    row.take("events");
    for (const QString& event : allKeys<WebhookEvent>()) {
        if (!webhook.wants(*fromKey<WebhookEvent>(event)))
            row.set(event, DocumentNode::boolean(false));
    }
    return row;
}

DocumentNode webhookOfRow(DocumentNode row)
{
    QStringList events;
    for (const QString& event : allKeys<WebhookEvent>()) {
        if (row.take(event).isNull())
            events << event;
    }
    row.set("events", events == allKeys<WebhookEvent>() ? DocumentNode() : DocumentNode::list(events));
    return row;
}

} // namespace

LifeCycleStep::LifeCycleStep(JobDraft& draft)
    : WizardStep(draft, tr("Life cycle")), m_checkpoints(new FieldSet(checkpointEntries(), formContext())),
      m_webhooks(new FieldRows({tr("Add webhook"), tr("New webhook"), {}, "url"}, webhookEntries(), formContext()))
{
    m_webhooks->setFooter([&draft](FieldSet* fields) {
        return makeWebhookTester(draft.server(), [&draft, fields] {
            const DocumentNode row = fields->values();
            return std::pair(
                Webhook{.url = row.value("url").text.trimmed(), .credential = row.value("credential").text},
                draft.spec());
        });
    });
    const auto heading = [](const QString& key) {
        return column({makeLabel(jobField(key).label, Type::Strong), makeParagraph(jobField(key).help, Type::Caption)},
                      2);
    };
    setLayout(column(
        {makeLabel(title(), Type::Heading),
         row({{switchField("urgent", &JobSpec::urgent), 1}, {switchField("preemptible", &JobSpec::preemptible), 1}},
             space::m),
         row({{valueField("maxRestarts", &JobSpec::maxRestarts, "0"), 1},
              {valueField("backoffLimit", &JobSpec::backoffLimit, "0"), 1},
              {valueField("idleTimeout", &JobSpec::idleTimeout, tr("Never, or such as 1h")), 1}},
             space::m),
         row({{valueField("timeLimit", &JobSpec::timeLimit, tr("None, or such as 12h")), 1},
              {valueField("costLimit", &JobSpec::costLimit, tr("None")), 1},
              {valueField("stopGrace", &JobSpec::stopGrace, exactDuration(defaultStopGrace)), 1}},
             space::m),
         heading("checkpoints"), placeErrors("checkpoints", new FormField({}, m_checkpoints)),
         fieldFor("resume", m_resume, jobField("resume").help),
         row({{heading("webhooks"), 1}, makeSigningKeyButton(draft.server())}),
         placeErrors("webhooks", new FormField({}, m_webhooks)), stretch},
        space::l));
    connect(&draft.server(), &ServerSession::rightsChanged, this, &LifeCycleStep::offerUrgent);

    connect(m_checkpoints, &CompoundEditor::edited, this, [this, &draft] {
        m_shownCheckpoints = draft.read("checkpoints", m_checkpoints->values()).checkpoints;
        store("checkpoints", &JobSpec::checkpoints, m_shownCheckpoints);
    });
    connect(m_resume, &QLineEdit::textEdited, this,
            [this](const QString& text) { store("resume", &JobSpec::resume, QProcess::splitCommand(text)); });
    connect(m_webhooks, &CompoundEditor::edited, this, &LifeCycleStep::storeWebhooks);
}

template <class T>
FormField* LifeCycleStep::valueField(const QString& key, std::optional<T> JobSpec::* member, const QString& blank)
{
    QLineEdit* edit = m_values[key] = makeLineEdit(blank);
    connect(edit, &QLineEdit::textEdited, this, [=, this](const QString& text) {
        storeForm(key, member, text.trimmed().isEmpty() ? DocumentNode() : DocumentNode::of(text));
    });
    return fieldFor(key, edit, jobField(key).help);
}

FormField* LifeCycleStep::switchField(const QString& key, std::optional<bool> JobSpec::* member)
{
    QCheckBox* box = m_switches[key] = makeCheckBox(jobField(key).label);
    connect(box, &QCheckBox::clicked, this, [=, this](bool on) { store(key, member, on); });
    return placeErrors(key, new FormField({}, box, jobField(key).help));
}

QString LifeCycleStep::choice() const
{
    QStringList parts;
    if (spec().isUrgent())
        parts << jobField("urgent").label;
    else if (spec().preemptible == true)
        parts << jobField("preemptible").label;
    if (const int again = spec().maxRestarts.value_or(0); again > 0)
        parts << counted(again, tr("restart"), tr("restarts"));
    if (const int again = spec().backoffLimit.value_or(0); again > 0)
        parts << counted(again, tr("retry"), tr("retries"));
    if (spec().timeLimit)
        parts << exactDuration(*spec().timeLimit);
    if (spec().costLimit)
        parts << tr("cost limit");
    if (!spec().receivers().isEmpty())
        parts << counted(static_cast<double>(spec().receivers().size()), tr("webhook"), tr("webhooks"));
    return parts.isEmpty() ? tr("One attempt") : parts.join(", ");
}

void LifeCycleStep::load()
{
    for (const auto& [key, edit] : m_values.asKeyValueRange())
        edit->setText(jobField(key).write(spec()).text);
    for (const auto& [key, box] : m_switches.asKeyValueRange())
        box->setChecked(jobField(key).write(spec()).text == "true");
    loadCheckpoints();
    loadResume();
    m_webhooks->setRows(DocumentNode::listOf(spec().receivers(), webhookRow));
}

/// A draft that is urgent already, from a job file or a copy, can still be made normal.
void LifeCycleStep::offerUrgent()
{
    const std::optional<QString> why = draft().server().member().whyNotUrgent();
    QCheckBox* box = m_switches["urgent"];
    box->setEnabled(!why || spec().isUrgent());
    static_cast<FormField*>(box->parentWidget())->setHint(why.value_or(jobField("urgent").help));
    setFocusProxy(box->isEnabled() ? box : m_switches["preemptible"]);
}

void LifeCycleStep::refresh()
{
    offerUrgent();
    if (m_shownCheckpoints != spec().checkpoints)
        loadCheckpoints();
    if (QProcess::splitCommand(m_resume->text()) != spec().resume)
        loadResume();
}

void LifeCycleStep::loadResume()
{
    const auto quoted = [](QString argument) {
        argument.replace('"', R"(""")");
        return argument.contains(' ') ? '"' + argument + '"' : argument;
    };
    m_resume->setText(textsOf(spec().resume, quoted).join(' '));
}

void LifeCycleStep::loadCheckpoints()
{
    m_shownCheckpoints = spec().checkpoints;
    m_checkpoints->setValues(writeCheckpoints(spec().checkpointPolicy()));
}

void LifeCycleStep::storeWebhooks()
{
    DocumentNode list = DocumentNode::list();
    for (const DocumentNode& row : m_webhooks->rows().children)
        list.children.push_back(webhookOfRow(row));
    storeForm("webhooks", &JobSpec::webhooks, list); // An empty list also replaces a template's.
}

} // namespace ty::ui
