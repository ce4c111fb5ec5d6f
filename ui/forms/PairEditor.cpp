#include "ui/forms/PairEditor.h"

#include "models/document/FieldErrors.h"
#include "ui/widgets/Controls.h"
#include "ui/widgets/Labels.h"
#include "ui/widgets/Layout.h"

#include <QMenu>

namespace ty::ui {

PairEditor::PairEditor(Wording wording)
    : m_wording(std::move(wording)), m_layout(column({}, 6)),
      m_add(makeButton(m_wording.add, ButtonKind::Quiet, "plus"))
{
    setLayout(column({m_layout, row({m_add, stretch})}, space::xs));
    connect(m_add, &QPushButton::clicked, this, &PairEditor::offerRow);
}

void PairEditor::offerRow()
{
    const auto addBlank = [this] { addRow({}).name->setFocus(); };
    QList<Pair> offers = m_offers;
    offers.removeIf([this](const Pair& offer) { return std::ranges::count(pairs(), offer.first, &Pair::first) > 0; });
    if (offers.isEmpty()) {
        addBlank();
        return;
    }
    auto* menu = new QMenu(this);
    menu->setAttribute(Qt::WA_DeleteOnClose);
    for (const Pair& offer : std::as_const(offers))
        menu->addAction(QString(offer.first).replace('&', "&&"), this, [this, offer] {
            QLineEdit* value = addRow(offer).value;
            value->setFocus();
            value->end(false);
            emit edited();
        });
    menu->addSeparator();
    menu->addAction(tr("Another"), this, addBlank);
    menu->popup(m_add->mapToGlobal(m_add->rect().bottomLeft()));
}

QList<PairEditor::Pair> PairEditor::pairs() const
{
    QList<Pair> pairs;
    for (const Row& row : m_rows) {
        if (!row.isBlank())
            pairs.emplace_back(row.name->text().trimmed(), row.value->text());
    }
    return pairs;
}

void PairEditor::setPairs(const QList<Pair>& pairs)
{
    for (const Row& row : std::exchange(m_rows, {}))
        delete row.widget;
    for (const Pair& pair : pairs)
        addRow(pair);
}

QList<FieldError> PairEditor::showErrors(QList<FieldError> errors)
{
    QStringList names;
    for (const Pair& pair : pairs())
        names << pair.first;
    for (qsizetype place = 0; const Row& row : std::as_const(m_rows)) {
        const auto isHere = [&](const FieldError& error) {
            return !row.isBlank() && rowOfField(error.field, names) == place;
        };
        QList<FieldError> own;
        std::ranges::copy_if(errors, std::back_inserter(own), isHere);
        errors.removeIf(isHere);
        place += row.isBlank() ? 0 : 1;
        showText(row.error, messagesOf(own));
        for (QLineEdit* edit : {row.name, row.value}) {
            restyle(edit, "invalid", !own.isEmpty());
            edit->setAccessibleDescription(row.error->text());
        }
    }
    return errors;
}

QWidget* PairEditor::firstInvalid() const
{
    const auto invalid = std::ranges::find_if(m_rows, [](const Row& row) { return !row.error->text().isEmpty(); });
    return invalid == m_rows.end() ? nullptr : invalid->name;
}

PairEditor::Row PairEditor::addRow(const Pair& pair)
{
    QLineEdit* name = makeLineEdit(m_wording.name, Type::Code);
    QLineEdit* value = makeLineEdit(m_wording.value, Type::Code);
    QPushButton* remove = makeButton(tr("Remove"), ButtonKind::Icon, "close");
    QLabel* error = makeParagraph({}, Type::Caption, ColorRole::Danger);
    const Row added{panel(column({row({{name, 2}, {value, 3}, remove}, 6), error}, 2)), name, value, error};
    error->hide();
    for (const auto& [edit, text] : {std::pair(name, pair.first), std::pair(value, pair.second)}) {
        edit->setText(text);
        edit->setCursorPosition(0);
        edit->setAccessibleName(edit->placeholderText());
        connect(edit, &QLineEdit::textEdited, this, [this] { emit edited(); });
    }
    connect(remove, &QPushButton::clicked, this, [this, widget = added.widget] {
        m_rows.removeIf([widget](const Row& row) { return row.widget == widget; });
        m_add->setFocus();
        widget->hide();
        widget->deleteLater();
        emit edited();
    });
    m_layout->addWidget(added.widget);
    m_rows << added;
    renewTabOrder(this);
    added.widget->show();
    return added;
}

} // namespace ty::ui
