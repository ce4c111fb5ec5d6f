#pragma once

#include <QLabel>
#include <QLineEdit>
#include <QWidget>

namespace ty::ui {

/// An editor under its label, with one line below for a hint, or for the error that takes its place.
class FormField : public QWidget {
    Q_OBJECT
public:
    /// `beside` goes to the right of the editor, such as a Browse button.
    FormField(const QString& label, QWidget* editor, const QString& hint = {}, QWidget* beside = nullptr);

    void setHint(const QString& hint);
    /// An empty message clears it.
    void setError(const QString& message);
    const QString& error() const { return m_error; }
    QWidget* editor() const { return m_editor; }

private:
    void showNote();

    QWidget* m_editor;
    QLabel* m_note;
    QString m_hint;
    QString m_error;
};

} // namespace ty::ui
