#include "ui/pages/common/FieldRows.h"

#include "models/core/Text.h"
#include "models/document/FieldErrors.h"
#include "ui/pages/common/ItemPicker.h"
#include "ui/widgets/Layout.h"

namespace ty::ui {

FieldRows::FieldRows(Wording wording, QList<FormEntry> entries, FormContext context)
    : m_wording(std::move(wording)), m_entries(std::move(entries)), m_context(std::move(context)),
      m_layout(column({}, 6)), m_add(makeButton(m_wording.add, ButtonKind::Quiet, "plus"))
{
    setLayout(column({m_layout, row({m_add, stretch})}, space::xs));
    connect(m_add, &QPushButton::clicked, this, [this] { bringIntoView(addRow({}).fields->firstEditor()); });
}

void FieldRows::setRows(const DocumentNode& list)
{
    for (const Row& row : std::exchange(m_rows, {}))
        delete row.widget;
    for (const DocumentNode& values : list.children)
        addRow(values);
}

DocumentNode FieldRows::rows() const
{
    DocumentNode list = DocumentNode::list();
    for (const Row& row : m_rows) {
        if (!row.isBlank)
            list.children.push_back(row.fields->values());
    }
    return list.children.empty() ? DocumentNode() : list;
}

FieldRows::Row FieldRows::addRow(const DocumentNode& values)
{
    auto* fields = new FieldSet(m_entries, m_context);
    DocumentNode map = values.isScalar() ? DocumentNode::map() : values;
    if (values.isScalar())
        map.addText("name", values.text);
    fields->setValues(map);
    QPushButton* remove = makeButton(tr("Remove"), ButtonKind::Icon, "close");
    QBoxLayout* content = m_makeFooter ? column({fields, m_makeFooter(fields)}, 10) : column({fields});
    auto* fold = new Disclosure({}, padded(content, {0, 0, space::s, space::s}), remove);
    QLabel* error = makeParagraph({}, Type::Caption, ColorRole::Danger);
    const Row added{panel(padded(column({fold, error}, 0), {space::m, 3, space::xs, 3}), "well"), fold, fields, error,
                    values.isNull()};
    error->setContentsMargins(0, 0, 0, space::xs);
    error->hide();
    describe(added);
    connect(fields, &CompoundEditor::edited, this, [this, added] {
        std::ranges::find(m_rows, added.widget, &Row::widget)->isBlank = false;
        describe(added);
        emit edited();
    });
    connect(remove, &QPushButton::clicked, this, [this, widget = added.widget] { removeRow(widget); });
    m_layout->addWidget(added.widget);
    m_rows << added;
    renewTabOrder(this);
    added.widget->show();
    return added;
}

void FieldRows::describe(const Row& row) const
{
    const DocumentNode values = row.fields->values();
    QStringList brief;
    for (const QString& key : m_wording.briefKeys) {
        const auto* picker = qobject_cast<const ItemPicker*>(row.fields->editorOf(key));
        brief << (picker ? picker->currentText() : FieldSet::textOf(values.value(key)));
    }
    brief << m_wording.mark;
    const DocumentNode title = values.value(m_wording.titleKey);
    row.fold->setTitle(title.isNull() ? m_wording.unnamed : title.text);
    row.fold->setBrief(joined(brief));
}

void FieldRows::removeRow(QWidget* widget)
{
    m_rows.removeIf([widget](const Row& row) { return row.widget == widget; });
    m_add->setFocus();
    widget->hide();
    widget->deleteLater();
    emit edited();
}

QList<FieldError> FieldRows::showErrors(QList<FieldError> errors)
{
    QStringList names;
    for (const DocumentNode& values : rows().children)
        names << values.value("name").text;
    for (qsizetype place = 0; const Row& row : std::as_const(m_rows)) {
        QList<FieldError> own;
        if (!row.isBlank) {
            own = takeErrors(errors, QString("[%1]").arg(place));
            if (names.lastIndexOf(names[place]) == place)
                own << takeErrors(errors, '.' + names[place]);
            ++place;
        }
        const bool wasInvalid = row.fields->firstInvalid() != nullptr;
        showText(row.error, messagesOf(row.fields->showErrors(own)));
        if (!wasInvalid && row.fields->firstInvalid())
            row.fold->setOpen(true);
    }
    return errors;
}

QWidget* FieldRows::firstInvalid() const
{
    for (const Row& row : m_rows) {
        if (QWidget* invalid = row.fields->firstInvalid(); invalid || !row.error->text().isEmpty())
            return invalid ? invalid : row.fields->editorOf(m_wording.titleKey);
    }
    return nullptr;
}

} // namespace ty::ui
