#include "ui/pages/library/ItemForm.h"

#include "models/client/transfer/LocalFiles.h"
#include "models/core/Background.h"
#include "models/document/FieldErrors.h"
#include "models/document/KeyTable.h"
#include "models/domain/library/ItemDocument.h"
#include "models/domain/spec/JobFields.h"
#include "models/domain/spec/SpecPaths.h"
#include "models/wire/DocumentText.h"
#include "ui/pages/common/PathChoice.h"
#include "ui/widgets/Controls.h"
#include "ui/widgets/Layout.h"

#include <QDir>

namespace ty::ui {

ItemForm::ItemForm(LibraryKind kind, const QList<FormEntry>& entries, const FormContext& context)
    : m_kind(kind), m_serversHome(context.server->home()), m_fields(new FieldSet(entries, context))
{
    QBoxLayout* layout = column({m_fields});
    setLayout(layout);
    setFocusProxy(m_fields->editorOf("name"));
    connect(m_fields, &CompoundEditor::edited, this, &CompoundEditor::edited);
    if (kind == LibraryKind::Environment)
        recognizeEnvironmentKind(m_fields, context);
    if (kind == LibraryKind::Template)
        addTemplateParts(layout, context);
    if (kind == LibraryKind::Data)
        connect(m_fields, &CompoundEditor::edited, this, &ItemForm::followUrl);
}

/// A URL that is typed as a path brings its kind with it.
void ItemForm::followUrl(const QString& key)
{
    DataSource source;
    source.setLocation(m_fields->values().value("path").text);
    if (key != "path" || !source.isRemote())
        return;
    m_fields->enter("path", {});
    m_fields->enter("kind", keyOf(source.kind));
    m_fields->enter("url", source.url);
    auto* url = static_cast<QLineEdit*>(m_fields->editorOf("url"));
    url->setFocus();
    url->end(false);
}

void ItemForm::addTemplateParts(QBoxLayout* layout, const FormContext& context)
{
    const auto addList = [&](const QString& key, const QString& title, const FieldRows::Wording& wording,
                             const QList<FormEntry>& entries) {
        auto* rows = new FieldRows(wording, entries, context);
        layout->addSpacing(space::xs);
        layout->addWidget(makeLabel(title, Type::Strong));
        layout->addWidget(rows);
        m_lists.emplace_back(key, rows);
        connect(rows, &CompoundEditor::edited, this, [this, key] { emit edited(key); });
    };
    addList("parameters", tr("Parameters"), {tr("Add parameter"), tr("New parameter"), {"type", "default", "choices"}},
            declaredParameterEntries());
    m_warning = makeParagraph(sensitiveWarning(), Type::Caption, ColorRole::Warning);
    m_options = new FieldSet({{.key = "otherParameters",
                               .label = tr("A job may add other parameters"),
                               .editor = FormEntry::Editor::Switch,
                               .width = 6}},
                             context);
    layout->addWidget(m_warning);
    layout->addWidget(m_options);
    addList("inputs", tr("Inputs"), {tr("Add input"), tr("New input"), {"formats", "mountAt"}}, declaredInputEntries());
    addList("outputs", tr("Outputs"), {tr("Add output"), tr("New output"), {"from", "to"}}, outputEntries());
    addList("models", tr("Base models on offer"), {tr("Add model"), tr("New model"), {"title"}}, modelOfferEntries());

    m_yaml = makeCodeEdit("env: {NCCL_DEBUG: INFO}\ndata: [imagenet]", 150);
    m_yaml->setAccessibleName(tr("Other keys"));
    m_yamlField = new FormField({}, m_yaml, tr("Any other part of a job, as in a job file."));
    m_more = new Disclosure(tr("Other keys"), column({m_yamlField}));
    layout->addWidget(m_more);

    connect(m_options, &CompoundEditor::edited, this, &CompoundEditor::edited);
    connect(m_yaml, &QPlainTextEdit::textChanged, this, [this] { emit edited("spec"); });
    connect(this, &CompoundEditor::edited, this, [this] {
        m_warning->setVisible(std::ranges::any_of(m_lists.first().second->rows().children, [](const DocumentNode& row) {
            return row.value("sensitive").text == "true";
        }));
    });
}

void ItemForm::setDocument(DocumentNode flat)
{
    if (m_kind == LibraryKind::Template)
        loadTemplateParts(flat);
    for (const DocumentNode& location :
         m_kind == LibraryKind::Template ? std::vector<DocumentNode>() : flat.take("locations").children)
        flat.addText(locationKey + location.key, location.text);
    m_fields->setValues(flat);
}

/// Takes out of `flat` what the main fields do not edit.
void ItemForm::loadTemplateParts(DocumentNode& flat)
{
    DocumentNode other = flat.value("spec").isNull() ? DocumentNode::map() : flat.take("spec");
    if (flat.value("parameters").kind == DocumentNode::Kind::Map)
        other.add("parameters", flat.take("parameters"));
    for (const auto& [key, rows] : std::as_const(m_lists))
        rows->setRows(flat.take(key));
    for (const QString& key : keysOf(jobFields())) {
        if (!m_fields->editorOf(key) && !flat.value(key).isNull())
            other.add(key, flat.take(key));
    }
    DocumentNode options = DocumentNode::map();
    options.set("otherParameters", flat.take("otherParameters"));
    m_onlyDeclared = flat.take("onlyDeclared");
    m_options->setValues(options);
    m_yaml->setPlainText(other.children.empty() ? QString() : QString::fromUtf8(toYaml(other)).trimmed());
    QStringList keys;
    for (const DocumentNode& child : other.children)
        keys << child.key;
    m_more->setBrief(keys.join(", "));
    emit edited();
}

Result<LibraryItem> ItemForm::item() const
{
    DocumentNode flat = m_fields->values();
    DocumentNode locations = DocumentNode::map();
    for (const DocumentNode& field : m_fields->values().children) {
        if (field.key.startsWith(locationKey))
            locations.addText(field.key.sliced(locationKey.size()), flat.take(field.key).text.trimmed());
    }
    if (!locations.children.empty())
        flat.add("locations", locations);
    if (m_kind == LibraryKind::Template) {
        const Result<DocumentNode> other = parseDocument(m_yaml->toPlainText().toUtf8());
        const Result<JobSpec> spec =
            other.and_then([](const DocumentNode& node) { return node.isNull() ? JobSpec{} : readJobSpec(node); });
        if (!spec)
            return Error::at({{"spec", spec.error().message}});
        for (const auto& [key, rows] : m_lists)
            flat.set(key, rows->rows());
        flat.set("otherParameters", m_options->values().value("otherParameters"));
        flat.set("onlyDeclared", m_onlyDeclared);
        flat.set("spec", *other);
    }
    Result<LibraryItem> item = readLibraryItem(flat, m_kind);
    if (item)
        item->spec =
            withAbsolutePaths(item->spec, item->spec.code.isEmpty() ? m_serversHome : QDir::homePath(), m_serversHome);
    return item;
}

QList<FieldError> ItemForm::showErrors(QList<FieldError> errors)
{
    errors = m_fields->showErrors(errors);
    if (m_kind != LibraryKind::Template)
        return errors;
    for (const auto& [key, rows] : std::as_const(m_lists)) {
        for (const FieldError& error : rows->showErrors(takeErrors(errors, '.' + key)))
            errors << FieldError{'.' + key + error.field, error.message};
    }
    QStringList lines;
    for (const FieldError& error : std::as_const(errors))
        lines
            << (error.field == ".spec"
                    ? error.message
                    : FieldError{error.field.mid(error.field.startsWith(".spec.") ? 6 : 1), error.message}.toString());
    m_yamlField->setError(lines.join('\n'));
    return {};
}

QWidget* ItemForm::firstInvalid() const
{
    QWidget* invalid = m_fields->firstInvalid();
    for (const auto& [key, rows] : m_lists)
        invalid = invalid ? invalid : rows->firstInvalid();
    return invalid || !m_yamlField || m_yamlField->error().isEmpty() ? invalid : m_yaml;
}

void recognizeEnvironmentKind(FieldSet* form, const FormContext& context)
{
    const auto recognize = [form, context, latest = std::make_shared<LatestCall>()](const QString& key) {
        latest->abandon();
        const bool isElsewhere = context.server->isRemote() || (context.cluster && !context.cluster().isEmpty());
        if (isElsewhere || key != "path" || form->values().value("kind").text == "host")
            return;
        const QString folder = typedPath(form->values().value("path").text);
        const auto look = [folder]() -> QString { return kindOfEnvironmentAt(folder); };
        inBackground(look).then(latest->next(), [form](const QString& kind) {
            if (!kind.isEmpty() && kind != form->values().value("kind").text)
                form->enter("kind", kind);
        });
    };
    QObject::connect(form, &CompoundEditor::edited, form, recognize);
}

} // namespace ty::ui
