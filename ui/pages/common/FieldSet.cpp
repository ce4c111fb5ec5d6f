#include "ui/pages/common/FieldSet.h"

#include "models/document/FieldErrors.h"
#include "models/domain/launch/CommandLine.h"
#include "models/domain/spec/SpecParts.h"
#include "ui/widgets/Layout.h"

namespace ty::ui {

FieldSet::FieldSet(const QList<FormEntry>& entries, FormContext context, int columns)
    : m_context(std::move(context)), m_columns(columns)
{
    m_grid->setContentsMargins({});
    m_grid->setHorizontalSpacing(space::m);
    m_grid->setVerticalSpacing(10);
    for (int i = 0; i < m_columns; ++i) {
        m_grid->setColumnStretch(i, 1);
        m_grid->setColumnMinimumWidth(i, 1); // An empty column would lose its spacing.
    }
    setLayout(m_grid);
    setEntries(entries);
}

void FieldSet::setEntries(const QList<FormEntry>& entries)
{
    for (const Field& field : std::exchange(m_fields, {}))
        delete field.editor.field;
    for (const FormEntry& entry : entries) {
        const EntryEditor editor = EntryEditor::make(entry, m_context, [this, i = m_fields.size()] {
            enter(m_fields[i].entry.key, m_fields[i].editor.text(), m_fields[i].editor.field);
        });
        editor.field->setParent(this);
        editor.field->editor()->setEnabled(!entry.isFixed);
        QSizePolicy policy = editor.field->sizePolicy();
        policy.setHorizontalPolicy(QSizePolicy::Ignored);
        editor.field->setSizePolicy(policy);
        m_fields << Field{entry, editor};
    }
    setValues(DocumentNode::map());
}

QString FieldSet::textOf(const DocumentNode& value)
{
    QStringList parts;
    for (const DocumentNode& child : value.children)
        parts << textOf(child);
    if (value.kind == DocumentNode::Kind::List) {
        if (value.key == "command")
            return shellJoin(parts);
        return parts.join(value.key == "options" ? "\n" : ", ");
    }
    if (value.kind == DocumentNode::Kind::Map && value.key.startsWith("compute.") && value.value("name").isNull()) {
        QList<FieldError> ignored;
        return describeCompute(readCompute(FieldReader(value, ignored)));
    }
    if (value.kind == DocumentNode::Kind::Map)
        return value.value("name").isNull() ? tr("Its own settings") : value.value("name").text;
    return value.text;
}

void FieldSet::setValues(const DocumentNode& map)
{
    m_values = map.kind == DocumentNode::Kind::Map ? map : DocumentNode::map();
    for (const Field& field : std::as_const(m_fields)) {
        const DocumentNode value = m_values.value(field.entry.key);
        field.editor.setText(textOf(value));
        if (value.isNull() && !field.editor.text().isEmpty()) // A choice always has a value.
            m_values.addText(field.entry.key, field.editor.text());
    }
    arrange();
}

bool FieldSet::applies(const FormEntry& entry) const
{
    if (entry.isForTeams && !(m_context.server && m_context.server->info().isTeam()))
        return false;
    return entry.when.first.isEmpty() || entry.when.second.contains(m_values.value(entry.when.first).text);
}

DocumentNode FieldSet::values() const
{
    DocumentNode map = m_values;
    for (const Field& field : m_fields) {
        if (!editorOf(field.entry.key))
            map.take(field.entry.key);
    }
    return map;
}

QWidget* FieldSet::firstEditor() const
{
    return std::ranges::find_if(m_fields,
                                [this](const Field& field) { return applies(field.entry) && !field.entry.isFixed; })
        ->editor.field->editor();
}

QWidget* FieldSet::editorOf(const QString& key) const
{
    const auto found = std::ranges::find_if(
        m_fields, [&](const Field& field) { return field.entry.key == key && applies(field.entry); });
    return found == m_fields.end() ? nullptr : found->editor.field->editor();
}

void FieldSet::enter(const QString& key, const QString& text, const QWidget* from)
{
    m_values.set(key, text.isEmpty() ? DocumentNode() : DocumentNode::of(text));
    for (const Field& twin : std::as_const(m_fields)) {
        if (twin.entry.key == key && twin.editor.field != from)
            twin.editor.setText(text);
    }
    if (std::ranges::any_of(m_fields, [&key](const Field& field) { return field.entry.when.first == key; }))
        arrange();
    emit edited(key);
}

void FieldSet::arrange()
{
    int place = 0;
    for (const Field& field : std::as_const(m_fields)) {
        m_grid->removeWidget(field.editor.field);
        if (const int width = field.entry.width; applies(field.entry)) {
            if (place % m_columns + width > m_columns)
                place += m_columns - place % m_columns;
            m_grid->addWidget(field.editor.field, place / m_columns, place % m_columns, 1, width);
            place += width;
        }
        field.editor.field->setVisible(applies(field.entry));
    }
    renewTabOrder(this);
}

QList<FieldError> FieldSet::showErrors(QList<FieldError> errors)
{
    // The longest keys first, since `model.depth` is not a part of `model`.
    QList<Field> fields = m_fields;
    std::ranges::stable_sort(fields, std::greater(), [](const Field& field) { return field.entry.key.size(); });
    for (const Field& field : std::as_const(fields))
        field.editor.field->setError(applies(field.entry) ? messagesOf(takeErrors(errors, '.' + field.entry.key))
                                                          : QString());
    return errors;
}

QWidget* FieldSet::firstInvalid() const
{
    const auto invalid =
        std::ranges::find_if(m_fields, [](const Field& field) { return !field.editor.field->error().isEmpty(); });
    return invalid == m_fields.end() ? nullptr : invalid->editor.field->editor();
}

} // namespace ty::ui
