#pragma once

#include "models/core/Result.h"
#include "ui/theme/Theme.h"

#include <QLabel>
#include <QPushButton>

namespace ty::ui {

/// A line of news across a page, hidden while there is none.
class Banner : public QWidget {
    Q_OBJECT
public:
    /// Without `actionText`, the button dismisses it.
    explicit Banner(const QString& actionText = {});
    /// Its button is the action's.
    explicit Banner(QAction* action);

    /// `colorRole` is Danger, Warning or Muted.
    void announce(const QString& text, ColorRole colorRole = ColorRole::Danger);
    /// Quiet news with an Undo button, which goes with the next news.
    void offerUndo(const QString& text, const std::function<void()>& undo);
    /// Good news quietly, and an error as one.
    void report(const Result<QString>& outcome);
    QString text() const { return m_text->text(); }

signals:
    void actionClicked();

private:
    explicit Banner(QPushButton* button);

    QLabel* m_text;
    QPushButton* m_undoButton;
    std::function<void()> m_undo;
};

/// What a page shows in place of its content while it is empty, loading or out of reach.
class Placeholder : public QWidget {
    Q_OBJECT
public:
    explicit Placeholder(const QList<QPushButton*>& buttons = {});
    void setMessage(const QString& iconName, const QString& title, const QString& detail = {});
    void setWaiting();
    /// For what could not be loaded. The window's own banner tells of a server that is away.
    void setError(bool serverIsLive, const QString& title, const QString& cause);
    QString title() const { return m_title->text(); }

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    QString m_iconName;
    QWidget* m_iconSpace;
    QLabel* m_title;
    QLabel* m_detail;
};

} // namespace ty::ui
