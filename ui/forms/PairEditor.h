#pragma once

#include "ui/forms/CompoundEditor.h"

#include <QBoxLayout>
#include <QLabel>
#include <QLineEdit>
#include <QPushButton>

namespace ty::ui {

/// Rows of a name and a value, in order.
class PairEditor : public CompoundEditor {
    Q_OBJECT
public:
    using Pair = std::pair<QString, QString>;
    struct Wording {
        QString add;
        QString name;
        QString value;
    };

    explicit PairEditor(Wording wording);

    /// Without the rows that are wholly empty.
    QList<Pair> pairs() const;
    void setPairs(const QList<Pair>& pairs);

    /// Adding a row then offers these to start from.
    void setOffers(const QList<Pair>& offers) { m_offers = offers; }

    QList<FieldError> showErrors(QList<FieldError> errors) override;
    QWidget* firstInvalid() const override;

private:
    struct Row {
        QWidget* widget;
        QLineEdit* name;
        QLineEdit* value;
        QLabel* error;

        bool isBlank() const { return name->text().isEmpty() && value->text().isEmpty(); }
    };

    void offerRow();
    Row addRow(const Pair& pair);

    Wording m_wording;
    QBoxLayout* m_layout;
    QPushButton* m_add;
    QList<Row> m_rows;
    QList<Pair> m_offers;
};

} // namespace ty::ui
